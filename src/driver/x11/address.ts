import { readFileSync } from "node:fs";
import { createConnection, type NetConnectOpts, type Socket } from "node:net";
import { hostname } from "node:os";
import { messageOf } from "../../core/errors";
import { DriverError } from "../errors";

/** Where an X server is. Nothing is taken from the process's own environment. */
export interface DisplayAddress {
  /** As in `DISPLAY`: `:1`, `:1.0` or `host:10`. */
  display?: string;
  /** The server's Unix socket, used in place of the one that `display` implies. */
  socketPath?: string;
  /** As in `XAUTHORITY`. */
  authorityFile?: string;
}

const COOKIE_KIND = "MIT-MAGIC-COOKIE-1";
const FAMILY_LOCAL = 256;
const FIRST_TCP_PORT = 6000;

export function parseDisplay({ display, socketPath }: DisplayAddress) {
  if (!display && !socketPath) throw new DriverError("session_unavailable", "DISPLAY is not set.");
  const [, host, number, screen] = /^(.*):(\d{1,5})(?:\.(\d+))?$/.exec(display || ":0") ?? [];
  if (number === undefined) throw new DriverError("session_unavailable", `DISPLAY "${display}" names no X display.`);
  return { host: host === "unix" ? "" : host, number, screen: Number(screen ?? 0) };
}

function connectTo(options: NetConnectOpts): Promise<Socket> {
  return new Promise((resolve, reject) => {
    const socket = createConnection(options, () => resolve(socket));
    socket.once("error", reject);
  });
}

export async function openSocket(address: DisplayAddress): Promise<Socket> {
  const { host, number } = parseDisplay(address);
  const path = `/tmp/.X11-unix/X${number}`;
  try {
    if (address.socketPath) return await connectTo({ path: address.socketPath });
    if (host) return await connectTo({ host, port: FIRST_TCP_PORT + Number(number), noDelay: true });
    return await connectTo({ path }).catch(() => connectTo({ path: `\0${path}` }));
  } catch (error) {
    const reason = messageOf(error).replaceAll("\0", "");
    throw new DriverError(
      "session_unavailable",
      `No X server answers at ${address.socketPath ?? address.display}: ${reason}`,
    );
  }
}

/** The cookie for this display, from records of a family and four counted strings. None when the file has none. */
export function cookieFor(address: DisplayAddress): { name: string; data: string } {
  const { number } = parseDisplay(address);
  let found = { name: "", data: "" };
  try {
    const file = address.authorityFile ? readFileSync(address.authorityFile) : Buffer.alloc(0);
    for (let at = 0; at < file.length; ) {
      const family = file.readUInt16BE(at);
      at += 2;
      const [host, display, name, data = ""] = Array.from({ length: 4 }, () => {
        const start = at + 2;
        at = start + file.readUInt16BE(at);
        return file.toString("latin1", start, at);
      });
      if (name !== COOKIE_KIND || (display && display !== number)) continue;
      if (family === FAMILY_LOCAL && host === hostname()) return { name, data };
      if (!found.name) found = { name, data };
    }
  } catch {
    // A missing or cut file: the server will say whether it needs a cookie.
  }
  return found;
}
