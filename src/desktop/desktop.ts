import { linkSync, symlinkSync } from "node:fs";
import { failure } from "../core/errors";
import { shellQuote } from "../core/shell-quote";
import { within } from "../core/within";
import type { DisplayAddress } from "../driver/x11/address";
import { join } from "../host/path";
import { createPrivateFile, makePrivateFolder } from "../host/private-files";
import { selfCommand, type Variables } from "../host/programs";
import { type Bounds, kernelLimits, readBounds } from "./bounds";
import { BoundsWatch, type Excess } from "./bounds-watch";
import { type Keeper, startKeeper } from "./keeper";
import { hideOtherApplications, hidingVariables, preferApplications } from "./other-applications";
import { DesktopProcesses } from "./processes";
import { type DesktopMode, requireDesktopPrograms, requireIsolation, SYSTEM_PATH } from "./requirements";
import { prepareSandbox, SANDBOX_HOME, SANDBOX_SETTINGS, SANDBOX_USER, type SandboxOptions } from "./sandbox";
import { type Launch, type Program, type SideProgram, startSessionShell } from "./session-shell";
import { TOOLKIT_VARIABLES } from "./toolkit-variables";
import { isConfined, startXServer } from "./x-server";

export interface DesktopOptions extends DesktopMode, SandboxOptions {
  /** A folder to use as the home, and to leave in place. By default the home is new and goes with the desktop. */
  home?: string;
  /** The only applications that a chooser or a link can start: their packages, programs or desktop entries. */
  applications: readonly string[];
  /** Then those only come first, and any other can be started too. */
  opensOthers?: boolean | undefined;
}

export interface Desktop extends AsyncDisposable {
  /** Whether it is a window that a person may close. */
  shown: boolean;
  /** Without isolation it has the machine's own loopback. */
  isolated: boolean;
  /** A private folder on the host that goes with the desktop. */
  folder: string;
  /** The home on the host, and the path by which programs on the desktop know it. */
  home: string;
  homeSpelling: string;
  /** The caller's environment turned towards this desktop, for trusted programs on the host. They end with it. */
  env: Variables;
  /** The part of `env` by which a program on the host ends with the desktop, even if rea is killed. */
  mark: Variables;
  /** Outside the desktop. Scripts know it as `REA_ENDING`. */
  endingFile: string;
  address: DisplayAddress;
  processes: DesktopProcesses;
  /** Resolves when the display or the session has ended. */
  ended: Promise<unknown>;
  /** Runs the desktop's program, once. Another start gets another desktop, which is how nothing carries over. */
  launch(launch: Launch): Program;
  startBeside(launch: Launch): SideProgram;
  /** The bound on memory, disk or processes that the program has passed, and was killed for. */
  passedBound(): Excess | undefined;
  /** The size of the files that the program has written. Counting stops at `enough`. */
  bytesWritten(enough: number): number;
  /** Ends every process and removes the desktop's folder. */
  close(): Promise<void>;
}

const START_TIMEOUT_MS = 120_000;

/** Some applications save no settings unless these exist. */
const STANDARD_FOLDERS = [".config", ".cache", ".local/share"];

/** A folder for PATH in which `rea` is this very program. */
function offerSelf(folder: string): string {
  const [program = "", ...rest] = selfCommand();
  makePrivateFolder(folder);
  if (rest.length === 0) symlinkSync(program, join(folder, "rea"));
  else
    createPrivateFile(join(folder, "rea"), `#!/bin/sh\nexec ${selfCommand().map(shellQuote).join(" ")} "$@"\n`, 0o700);
  return folder;
}

async function boot(keeper: Keeper, options: DesktopOptions, bounds: Bounds): Promise<Desktop> {
  const { isolated } = options;
  const home = options.home ?? join(keeper.folder, "home");
  const runtime = join(keeper.folder, "run");
  const settings = join(keeper.folder, "settings");
  for (const folder of [runtime, ...STANDARD_FOLDERS.map((name) => join(home, name))]) makePrivateFolder(folder);

  const authority = join(settings, "Xauthority");
  const displayFolder = join(keeper.folder, "display");
  if (isConfined(options)) makePrivateFolder(displayFolder);
  const displayReady = startXServer(keeper, authority, options).then((started) => {
    if (isConfined(options)) linkSync(started.socket, join(displayFolder, "X0"));
    return started;
  });
  // It is awaited below, unless the session fails first.
  displayReady.catch(() => {});
  // A confined display is always :0 in that folder, so the session need not wait to hear its name.
  const known = isConfined(options) ? undefined : await displayReady;
  const display = known ? { socket: known.socket } : { folder: displayFolder };
  const homeSpelling = isolated ? SANDBOX_HOME : home;
  const inside = isolated ? SANDBOX_SETTINGS : settings;
  const shared = { ...keeper.mark, DBUS_SESSION_BUS_ADDRESS: `unix:path=${runtime}/bus` };
  const shellOptions = {
    prefix: isolated ? prepareSandbox({ home, runtime, settings, display }, options) : [],
    cwd: home,
    displayReady,
    limits: kernelLimits(bounds, isolated),
    settings: { host: settings, inside },
    env: {
      ...TOOLKIT_VARIABLES,
      ...hidingVariables(join(inside, "share")),
      ...shared,
      HOME: homeSpelling,
      USER: SANDBOX_USER,
      LOGNAME: SANDBOX_USER,
      DISPLAY: known && !isolated ? known.display : ":0",
      XAUTHORITY: join(inside, "Xauthority"),
      XDG_RUNTIME_DIR: runtime,
    },
  };
  const sessionReady = keeper.lineage.marking(() => startSessionShell(shellOptions));
  // It is awaited below, unless the next step fails.
  sessionReady.catch(() => {});
  // Meanwhile the sandbox and the display start. The session's bus waits for word from this thread.
  (options.opensOthers ? preferApplications : hideOtherApplications)(join(settings, "share"), options.applications);
  const session = await sessionReady;

  const server = await displayReady;
  const { WAYLAND_DISPLAY: _wayland, AT_SPI_BUS_ADDRESS: _bus, REA_TRAIL: _trail, ...callers } = process.env;
  const endingFile = join(keeper.folder, "ending.json");
  const env = {
    // `rea computer` keeps its contexts there.
    XDG_RUNTIME_DIR: keeper.folder,
    ...callers,
    ...shared,
    PATH: `${offerSelf(join(keeper.folder, "bin"))}:${callers.PATH ?? SYSTEM_PATH}`,
    DISPLAY: server.display,
    XAUTHORITY: authority,
    XDG_SESSION_TYPE: "x11",
    REA_DESKTOP_HOME: home,
    REA_ENDING: endingFile,
    // A replay waits until this process and all below it are at rest.
    REA_DESKTOP_SESSION: String(session.pid),
  };
  const processes = new DesktopProcesses(server.pid, session.pid, runtime);
  const watch = new BoundsWatch(bounds, {
    folders: [home, runtime],
    lineage: keeper.lineage,
    processes,
    serverPid: server.pid,
    sessionPid: session.pid,
    isolated,
  });
  const close = async (): Promise<void> => {
    watch.stop();
    await keeper.release();
    await Promise.all([server.exited, session.exited]);
  };
  return {
    shown: options.show ?? false,
    isolated,
    folder: keeper.folder,
    home,
    homeSpelling,
    env,
    mark: keeper.mark,
    endingFile,
    address: { display: server.display, socketPath: server.socket, authorityFile: authority },
    processes,
    ended: Promise.race([server.exited, session.exited]),
    launch(launch) {
      watch.start();
      return session.launch(launch);
    },
    startBeside: session.startBeside,
    passedBound: () => watch.passed(),
    bytesWritten: (enough) => watch.bytesWritten(enough),
    close,
    [Symbol.asyncDispose]: close,
  };
}

/** An empty private desktop: a display, a session bus, Openbox and a home. */
export async function startDesktop(options: DesktopOptions, signal: AbortSignal): Promise<Desktop> {
  requireDesktopPrograms(options);
  const bounds = readBounds(process.env);
  signal.throwIfAborted();
  const keeper = startKeeper();
  try {
    const desktop = await within(START_TIMEOUT_MS, boot(keeper, options, bounds), signal);
    if (desktop) return desktop;
    const message = `The private desktop did not start within ${START_TIMEOUT_MS / 1000} s.`;
    throw failure("desktop_failed", message, "Run fewer desktops at once, or run `rea doctor`.");
  } catch (error) {
    await keeper.release();
    signal.throwIfAborted();
    // Asked only now, so that a start that works does not pay for the question.
    if (options.isolated) await requireIsolation();
    throw error;
  }
}
