import { existsSync } from "node:fs";
import { failure } from "../core/errors";
import { randomBytes } from "../core/random-bytes";
import { DEFAULT_SCREEN, screenSizeText } from "../core/screen-size";
import { join } from "../host/path";
import { createPrivateFile, makePrivateFolder } from "../host/private-files";
import type { Keeper } from "./keeper";
import { follow } from "./output";
import { type DesktopMode, SYSTEM_PATH } from "./requirements";
import { displaySandbox } from "./sandbox";

export interface XServer {
  display: string;
  socket: string;
  pid: number;
  exited: Promise<unknown>;
}

const HOST_SOCKETS = "/tmp/.X11-unix";
const ATTEMPTS = 5;

/** An Xauthority file that opens any display with one new cookie. */
function authorityFile(): Buffer {
  const field = (bytes: Buffer): Buffer => Buffer.concat([Buffer.of(0, bytes.length), bytes]);
  const anyFamily = Buffer.of(0xff, 0xff);
  const [anyAddress, anyDisplay] = [Buffer.of(), Buffer.of()];
  const fields = [anyAddress, anyDisplay, Buffer.from("MIT-MAGIC-COOKIE-1"), randomBytes(16)];
  return Buffer.concat([anyFamily, ...fields.map(field)]);
}

/**
 * Binding the abstract socket is what claims a number, atomically. The number is drawn from a range that servers which
 * count up from 0 never reach, and so is not handed out again while a late script may still name it.
 */
function drawDisplayNumber(): number {
  const number = 10_000 + (randomBytes(4).readUint32LE() % 49_000);
  return existsSync(`${HOST_SOCKETS}/X${number}`) ? drawDisplayNumber() : number;
}

function serverCommand(number: number, authority: string, mode: DesktopMode): string[] {
  const screen = `${screenSizeText(mode.screen ?? DEFAULT_SCREEN)}x24`;
  return [
    ...(mode.show
      ? ["Xephyr", "-screen", screen, "-title", "rea private desktop", "-no-host-grab"]
      : ["Xvfb", "-screen", "0", screen]),
    ...[`:${number}`, "-displayfd", "1", "-auth", authority, "-nolisten", "tcp", "-noreset", "-s", "0"],
    // Xvfb's default. Xephyr's is 75, at which a program that scales with it has its controls elsewhere than in a replay.
    ...["-dpi", "100"],
    // A shared-memory id from inside the sandbox would name another segment where the server runs.
    ...(mode.isolated ? ["-extension", "MIT-SHM"] : []),
    ...(mode.openGl === false ? ["-extension", "GLX"] : []),
  ];
}

/** Whether the display has a sandbox, and so its socket lies in the keeper's folder. */
export const isConfined = (mode: DesktopMode): boolean => mode.isolated && !mode.show;

/** Starts a display that admits only holders of the file `authority`, which it writes. */
export async function startXServer(keeper: Keeper, authority: string, mode: DesktopMode): Promise<XServer> {
  createPrivateFile(authority, authorityFile());
  const confined = isConfined(mode);
  const sockets = confined ? join(keeper.folder, "x11") : HOST_SOCKETS;
  if (confined) makePrivateFolder(sockets);
  const { DISPLAY, XAUTHORITY, HOME } = process.env;
  const env = { PATH: SYSTEM_PATH, ...keeper.mark, ...(mode.show && { DISPLAY, XAUTHORITY, HOME }) };

  for (let attempt = 1; ; attempt++) {
    const number = drawDisplayNumber();
    const socket = join(sockets, `X${number}`);
    const command = [
      ...(confined ? displaySandbox(sockets, authority) : []),
      ...serverCommand(number, authority, mode),
    ];
    const server = Bun.spawn(command, { env, cwd: "/", stdio: ["ignore", "pipe", "pipe"], detached: true });
    const { promise: listening, resolve } = Promise.withResolvers<boolean>();
    follow(server.stdout, () => resolve(true));
    const errors = follow(server.stderr);
    if (await Promise.race([listening, server.exited.then(() => false)])) {
      keeper.alsoRemove(socket);
      return { display: `:${number}`, socket, pid: server.pid, exited: server.exited };
    }
    await errors.ended;
    if (attempt < ATTEMPTS && errors.tail().includes("already running")) continue;
    throw failure("desktop_failed", `The display server did not start: ${errors.tail()}`, "Run `rea doctor`.");
  }
}
