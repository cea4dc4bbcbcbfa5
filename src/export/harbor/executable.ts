import { constants, copyFileSync, linkSync } from "node:fs";
import { failure } from "../../core/errors";
import type { Job } from "../../core/progress";
import { dirname, join, resolve } from "../../host/path";
import { makePrivateFolder } from "../../host/private-files";
import { runProgram, selfCommand } from "../../host/programs";

/** As dpkg and container images name it. */
export const OWN_ARCHITECTURE = process.arch === "x64" ? "amd64" : "arm64";

const COMPILE_TIMEOUT_MS = 300_000;

/** Copies where a hard link is not possible: across file systems, or to another user's file. */
export function linkOrCopy(source: string, destination: string): void {
  makePrivateFolder(dirname(destination));
  try {
    linkSync(source, destination);
  } catch {
    copyFileSync(source, destination, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
  }
}

/** Puts this rea at `path` as one executable. Installed as a package it has none, and compiles one with its own Bun. */
export async function placeExecutable(path: string, job: Job): Promise<void> {
  const bun = selfCommand().slice(0, -1);
  if (bun.length === 0) return linkOrCopy(process.execPath, path);
  job.progress({ phase: "executable", message: "Compiling the rea executable that the tasks carry" });
  const compiler = join(import.meta.dir, "../../host/compile-executable.ts");
  // A process of its own can be cancelled, and gets a fixed working directory, on which the bytes depend.
  const options = { cwd: dirname(compiler), timeoutMs: COMPILE_TIMEOUT_MS, signal: job.signal };
  const run = await runProgram([...bun, compiler, resolve(path)], options);
  job.signal.throwIfAborted();
  if (run.outcome === "exited" && run.exitCode === 0) return;
  throw failure(
    "executable_not_compiled",
    `A Harbor task carries the rea executable, which could not be compiled: ${run.outcome === "exited" ? run.stderr.trim().slice(-1000) : run.reason}`,
    "See that the disk has 400 MB free. Otherwise install rea again, or export with the executable of a release.",
  );
}
