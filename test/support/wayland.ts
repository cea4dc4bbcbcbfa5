import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { mustRun } from "./apt-root";
import { until } from "./desktop";
import { startCapture } from "./live-capture";
import { REA, run } from "./rea";
import { scratchFolder } from "./scratch";

const X_SOCKETS = "/tmp/.X11-unix";
const NOBODY = 65534;
const IS_ROOT = process.getuid() === 0;
const AS_USER = IS_ROOT ? ["setpriv", `--reuid=${NOBODY}`, `--regid=${NOBODY}`, "--clear-groups"] : [];

/**
 * Headless Mutter with Xwayland, which stands in for Ubuntu's session. It belongs to a user who is not root, and who has
 * a copy of the executable in the folder `work`. `env` is what Mutter gives to a program that it starts, untouched.
 */
export async function startWaylandSession(home: string) {
  const [runtime, work] = [scratchFolder(), scratchFolder()];
  const executable = join(work, "rea");
  copyFileSync(REA, executable);
  if (IS_ROOT) await mustRun(["chown", "-R", `${NOBODY}:${NOBODY}`, home, runtime, work]);
  // systemd makes this folder at boot. Where it is missing, Mutter makes one that it then refuses.
  if (!existsSync(X_SOCKETS)) await mustRun(["mkdir", "--mode=1777", X_SOCKETS]);
  const login = { PATH: "/usr/bin:/bin", LANG: "C.UTF-8", HOME: home, XDG_RUNTIME_DIR: runtime };
  const mutter = "mutter --headless --wayland --virtual-monitor 1280x800 --sm-disable".split(" ");
  const terminal = [
    "sh",
    "-c",
    'env -0 > "$0.partial"; mv "$0.partial" "$0"; exec sleep infinity',
    join(runtime, "env"),
  ];
  const session = Bun.spawn([...AS_USER, "dbus-run-session", "--", ...mutter, "--", ...terminal], {
    env: { ...login, XDG_SESSION_TYPE: "wayland", XDG_CURRENT_DESKTOP: "GNOME" },
    cwd: home,
    stdio: ["ignore", "ignore", "ignore"],
    detached: true,
  });
  await until("Mutter", () => existsSync(join(runtime, "env")));
  const entries = readFileSync(join(runtime, "env"), "utf8").split("\0").filter(Boolean);
  const env: Record<string, string> = Object.fromEntries(entries.map((entry) => entry.split(/=(.*)/s, 2)));
  return {
    env,
    home,
    work,
    run: (...command: string[]) => mustRun([...AS_USER, ...command], { env, cwd: work }),
    rea: (words: string[], variables = {}) =>
      run([...AS_USER, executable, ...words], { env: { ...env, ...variables }, cwd: work }),
    capture: (...words: string[]) =>
      startCapture(words, { env, executable, through: AS_USER, output: join(work, crypto.randomUUID()) }),
    async [Symbol.asyncDispose]() {
      process.kill(-session.pid, "SIGTERM");
      await session.exited;
    },
  };
}
