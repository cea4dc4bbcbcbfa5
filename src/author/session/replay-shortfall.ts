import { existsSync } from "node:fs";
import type { Job } from "../../core/progress";
import { dirname, join } from "../../host/path";
import type { FileDiff } from "../../views/diff/paths";
import { lastingChanges } from "./looking";

export interface ReplayHomes {
  start: string;
  /** After the application merely opened and closed. */
  idle: string | undefined;
  recorded: string;
  replayed: string;
}

const createdBeside = (files: readonly FileDiff[], path: string): number =>
  files.filter((file) => file.status === "created" && dirname(file.path) === dirname(path)).length;

/**
 * The files that the recording changed and its replay did not. A draft is made from the replay, so one that went astray
 * without an error would give a task that asks for too little, and no verdict would show that.
 */
export function replayShortfall({ start, idle = start, recorded, replayed }: ReplayHomes, job: Job): string[] {
  const changedIn = (home: string): FileDiff[] =>
    lastingChanges(idle, home, job).lasting.filter(
      ({ path, status }) => status !== "rewritten" && (status !== "deleted" || existsSync(join(start, path))),
    );
  const [inRecording, inReplay] = [changedIn(recorded), changedIn(replayed)];
  // An application may make up another name for a new file each time.
  const hasStandIn = ({ path, status }: FileDiff): boolean =>
    status === "created" && createdBeside(inReplay, path) >= createdBeside(inRecording, path);
  const replayedPaths = new Set(inReplay.map(({ path }) => path));
  return inRecording.filter((file) => !replayedPaths.has(file.path) && !hasStandIn(file)).map(({ path }) => path);
}
