import { closeSync, constants, mkdtempSync, openSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";

/**
 * The two ends of a real pipe, or undefined when none can be made. What Bun calls a pipe is a socket, and a script
 * whose stderr is a socket fails on `> /dev/stderr`.
 */
export function openPipe(): { reading: number; writing: number } | undefined {
  let folder: string | undefined;
  let reading: number | undefined;
  try {
    folder = mkdtempSync(`${tmpdir()}/rea-pipe-`);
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
