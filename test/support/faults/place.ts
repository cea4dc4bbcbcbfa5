import { closeSync, mkdirSync, openSync, rmSync, writeSync } from "node:fs";
import { join } from "node:path";
import { listPids, type ProcessStatus, readStatus } from "../../../src/host/procfs";
import { scratchFolder } from "../scratch";

const DISK_MEBIBYTES = 32;

/** Where one trial's output and temporary files go. */
export interface Place extends AsyncDisposable {
  /** The folder that holds the output, and the temporary folder, as rea knows them. */
  work: string;
  temporary: string;
  /** Words that run a command where it sees them so. */
  through: string[];
  /** The path by which this process reaches one of rea's. */
  seen(path: string): string;
  fill(): void;
  free(): void;
}

/** What lies on a small disk of the trial's own, which exists only in a user namespace that ends with it. */
export type OnSmallDisk = "nothing" | "output" | "temporary files" | "both";

export async function makePlace(small: OnSmallDisk): Promise<Place> {
  const [root, disk] = [scratchFolder(), scratchFolder()];
  const work = join(small === "output" || small === "both" ? disk : root, "w");
  const temporary = join(small === "temporary files" || small === "both" ? disk : root, "t");
  const mount = `mount -t tmpfs -o size=${DISK_MEBIBYTES}m tmpfs "$0" && echo mounted && exec cat`;
  const holder =
    small === "nothing" ? undefined : Bun.spawn(["unshare", "-Urm", "sh", "-c", mount, disk], { stdin: "pipe" });
  if (holder && (await holder.stdout.getReader().read()).done) throw new Error("No user namespace can be made here.");
  const seen = (path: string) => (holder ? `/proc/${holder.pid}/root${path}` : path);
  for (const folder of [work, temporary]) mkdirSync(seen(folder));
  const filler = seen(join(disk, "filler"));
  return {
    work,
    temporary,
    through: holder ? ["nsenter", `--target=${holder.pid}`, "--user", "--mount", "--preserve-credentials"] : [],
    seen,
    fill() {
      if (!holder) throw new Error("Only a small disk is ever filled.");
      const descriptor = openSync(filler, "a");
      try {
        for (let written = 0; written <= DISK_MEBIBYTES; written++) writeSync(descriptor, Buffer.alloc(1 << 20));
        throw new Error("The small disk did not fill.");
      } catch (error) {
        if (error.code !== "ENOSPC") throw error;
      } finally {
        closeSync(descriptor);
      }
    },
    free: () => rmSync(filler, { force: true }),
    async [Symbol.asyncDispose]() {
      holder?.stdin.end();
      await holder?.exited;
      for (const folder of [root, disk]) rmSync(folder, { recursive: true, force: true });
    },
  };
}

/** The live processes below `pid`. No others are ever signalled. */
export function descendantsOf(pid: number): ProcessStatus[] {
  const byParent = Map.groupBy(
    listPids().flatMap((each) => readStatus(each) ?? []),
    ({ parentPid }) => parentPid,
  );
  const found = [...(byParent.get(pid) ?? [])];
  for (const each of found) found.push(...(byParent.get(each.pid) ?? []));
  return found.filter(({ ended }) => !ended);
}
