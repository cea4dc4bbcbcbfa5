import { existsSync } from "node:fs";
import { xmlText } from "../core/xml-text";
import { join } from "../host/path";
import { createPrivateFile } from "../host/private-files";
import { systemFolderArguments, type Visibility } from "./system-folders";

export const SANDBOX_HOME = "/home/user";
export const SANDBOX_USER = "user";
const SANDBOX_HOSTNAME = "computer";
/** Where the sandbox sees the desktop's settings folder. */
export const SANDBOX_SETTINGS = "/run/rea";

export interface SandboxOptions extends Visibility {
  hostname?: string;
  /** Host paths to show, each at `inside`. */
  mounts?: readonly { host: string; inside: string; writable?: boolean }[];
}

/** Host paths of what the sandbox shares with rea. */
export interface SharedPaths {
  home: string;
  runtime: string;
  settings: string;
  /** Its socket, or a folder in which that will appear as `X0`. */
  display: { socket: string } | { folder: string };
}

const ACCESSIBILITY_BUS_CONFIG = "/usr/share/defaults/at-spi2/accessibility.conf";
const BASE = "bwrap --die-with-parent --unshare-all --unshare-user --cap-drop ALL --dev /dev --proc /proc --tmpfs /tmp";

/** Applications warn, or refuse to start, as root. Any other user keeps the id, which the buses compare. */
function identity(): { uid: number; gid: number; remapped: boolean } {
  const [uid, gid] = [process.getuid?.() ?? 0, process.getgid?.() ?? 0];
  return uid === 0 ? { uid: 1000, gid: 1000, remapped: true } : { uid, gid, remapped: false };
}

function machineFiles(hostname: string): Record<string, string> {
  const { uid, gid, remapped } = identity();
  // Root on the host names an id that the buses do not know it by. Their sockets lie in a private folder.
  const anonymous = { auth: "ANONYMOUS", allow_anonymous: "" };
  const accessibility = xmlText({ busconfig: { include: ACCESSIBILITY_BUS_CONFIG, ...anonymous } });
  return {
    passwd: `${SANDBOX_USER}:x:${uid}:${gid}::${SANDBOX_HOME}:/bin/sh\n`,
    group: `${SANDBOX_USER}:x:${gid}:\n`,
    hostname: `${hostname}\n`,
    hosts: `127.0.0.1 localhost ${hostname}\n::1 localhost\n`,
    "machine-id": `${Bun.CryptoHasher.hash("md5", hostname, "hex")}\n`,
    "nsswitch.conf": "passwd: files\ngroup: files\nhosts: files\n",
    timezone: "Etc/UTC\n",
    ...(remapped && { "dbus-1/session-local.conf": xmlText({ busconfig: anonymous }) }),
    ...(remapped && existsSync(ACCESSIBILITY_BUS_CONFIG) && { "at-spi2/accessibility.conf": accessibility }),
  };
}

/** Writes the sandbox's own /etc files into the settings folder, and gives the words that run a command inside it. */
export function prepareSandbox(shared: SharedPaths, options: SandboxOptions): string[] {
  const hostname = options.hostname ?? SANDBOX_HOSTNAME;
  const files = Object.entries(machineFiles(hostname));
  for (const [name, text] of files) createPrivateFile(join(shared.settings, "etc", name), text);
  const { uid, gid } = identity();
  return [
    ...BASE.split(" "),
    ...["--uid", `${uid}`, "--gid", `${gid}`, "--hostname", hostname, "--tmpfs", "/var/tmp"],
    ...["--bind", shared.home, SANDBOX_HOME],
    ...systemFolderArguments(options),
    ...files.flatMap(([name]) => ["--symlink", join(SANDBOX_SETTINGS, "etc", name), join("/etc", name)]),
    ...["--symlink", "/usr/share/zoneinfo/Etc/UTC", "/etc/localtime"],
    ...["--ro-bind", shared.settings, SANDBOX_SETTINGS],
    "--ro-bind",
    ...("socket" in shared.display
      ? [shared.display.socket, "/tmp/.X11-unix/X0"]
      : [shared.display.folder, "/tmp/.X11-unix"]),
    // The buses announce their sockets by path, so the runtime folder has one name on both sides.
    ...["--bind", shared.runtime, shared.runtime],
    ...(options.mounts ?? []).flatMap(({ host, inside, writable }) => [
      writable ? "--bind" : "--ro-bind",
      host,
      inside,
    ]),
    ...["--remount-ro", "/", "--chdir", SANDBOX_HOME],
  ];
}

/** The words that run an X server with no sight of the user's files. It keeps the host's abstract sockets. */
export function displaySandbox(socketFolder: string, authority: string): string[] {
  return [
    ...BASE.split(" "),
    "--share-net",
    ...systemFolderArguments({ readOnly: [authority] }),
    ...["--bind", socketFolder, "/tmp/.X11-unix", "--chdir", "/"],
  ];
}
