import { closeSync, constants, openSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { makeTemporaryFolder } from "./unpublished";

/**
 * The two ends of a real pipe, or undefined when none can be made. What Bun calls a pipe is a socket, and a script
 * whose stderr is a socket fails on `> /dev/stderr`.
 */
export function openPipe(): { reading: number; writing: number } | undefined {
  let folder: string | undefined;
  let reading: number | undefined;
  try {
    folder = makeTemporaryFolder(tmpdir(), "pipe");
    const path = `${folder}/pipe`;
    Bun.spawnSync(["mkfifo", path], { env: { PATH: "/usr/bin:/bin" } });
    reading = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    return { reading, writing: openSync(path, constants.O_WRONLY) };
  } catch {
    if (reading !== undefined) closeSync(reading);
    return undefined;
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}

/** Starts a reader that outlives rea and ends with the pipe's last writer. Without one, SIGPIPE would kill a writer. */
export function drainElsewhere(reading: number): void {
  // `cat` needs an end that blocks, and opening such an end waits for a writer. So there is one meanwhile.
  const writing = openSync(`/proc/self/fd/${reading}`, constants.O_WRONLY);
  const blocking = openSync(`/proc/self/fd/${reading}`, constants.O_RDONLY);
  try {
    const env = { PATH: "/usr/bin:/bin" };
    Bun.spawn(["cat"], { env, cwd: "/", stdio: [blocking, "ignore", "ignore"], detached: true }).unref();
  } finally {
    closeSync(blocking);
    closeSync(writing);
  }
}
