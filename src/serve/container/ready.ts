import { chmodSync, closeSync, existsSync, openSync, readFileSync } from "node:fs";
import { CONTAINER } from "../../bundle/container-layout";
import { failure, type ReaError, refusal } from "../../core/errors";
import { SYSTEM_PATH } from "../../desktop/requirements";
import { dirname } from "../../host/path";
import { publishPrivateFile } from "../../host/private-files";
import { CONTROL_SOCKET, request } from "./channel";

const SERVER_LOG = "/var/log/rea-desktop.log";
/** Harbor drops a health check's output, but collects this folder. */
const KEPT_LOG = "/logs/artifacts/rea-desktop.log";

/** flock's exit status when another server holds the lock. */
const ALREADY_STARTING = 75;
const LOOK_MS = 50;
const QUOTED_LOG_CHARACTERS = 3000;

export function requireContainerRoot(): void {
  if (process.getuid?.() === 0 && existsSync(CONTAINER.bundle)) return;
  throw refusal(
    "not_in_container",
    "This runs only as root, in the container of a Harbor task.",
    "Use `rea run` to boot a bundle on this machine.",
  );
}

export function desktopNotRunning(): ReaError {
  return failure(
    "desktop_not_running",
    "The desktop is not running.",
    `See that the health check ran, and read ${SERVER_LOG}.`,
  );
}

function startServer(startWord: string | undefined): Bun.Subprocess {
  const { applicationUser: user, privateFolder, rea } = CONTAINER;
  const asUser = ["setpriv", "--reuid", user, "--regid", user, "--init-groups"];
  const alone = ["flock", "--nonblock", "--close", `--conflict-exit-code=${ALREADY_STARTING}`, privateFolder];
  const start = startWord ? [`--start=${startWord}`] : [];
  const log = openSync(SERVER_LOG, "a", 0o600);
  const server = Bun.spawn([...asUser, ...alone, rea, "container", "serve", "--format=text", ...start], {
    // Nothing of the caller's environment goes along: Harbor may have put an agent's API keys there.
    env: { PATH: SYSTEM_PATH, HOME: privateFolder, LANG: "C.UTF-8" },
    cwd: "/",
    stdio: ["ignore", log, log],
    detached: true,
  });
  closeSync(log);
  server.unref();
  return server;
}

function startFailure(): ReaError {
  const log = readFileSync(SERVER_LOG, "utf8");
  if (existsSync(dirname(KEPT_LOG))) {
    publishPrivateFile(KEPT_LOG, log);
    // The folder may be mounted from a host whose user is not root.
    chmodSync(KEPT_LOG, 0o644);
  }
  const said = log.trim().slice(-QUOTED_LOG_CHARACTERS);
  return failure("desktop_failed", `The desktop did not start: ${said}`, "Try the bundle with `rea run`.");
}

/** Starts the desktop unless it runs already, and resolves once the application is ready and MCP is served. */
export async function ensureReady(startWord?: string): Promise<void> {
  requireContainerRoot();
  let server: Bun.Subprocess | undefined;
  while (!(await request(CONTROL_SOCKET, { operation: "ready" }))) {
    if (!server || server.exitCode === ALREADY_STARTING) server = startServer(startWord);
    else if (server.exitCode !== null || server.signalCode !== null) {
      throw startFailure();
    }
    await Bun.sleep(LOOK_MS);
  }
}
