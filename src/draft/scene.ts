import type { ViewSource } from "../checks/view-source";
import type { Typed } from "./values/typed";

/** What each run beside the demonstration left. */
export interface Probes<Left> {
  /** The application was used without doing the task: opened and closed, only saved, or its dialogs cancelled. */
  idles: readonly Left[];
  /** The demonstration's steps were played again, perhaps with scrolling and resizing. */
  replays: readonly Left[];
  /** The demonstration without one group of its steps. */
  omits: readonly Left[];
  /** Other right solutions, and the demonstration's home before the application closed. They show only what need not be guarded. */
  others: readonly Left[];
}

/** The homes that a draft learns from. `end` is the demonstration's. */
export type Runs = Probes<ViewSource> & { seed: ViewSource; end: ViewSource };

export const readProbes = <Left>(runs: Runs, read: (home: ViewSource) => Left): Probes<Left> => ({
  idles: runs.idles.map(read),
  replays: runs.replays.map(read),
  omits: runs.omits.map(read),
  others: runs.others.map(read),
});

/** A document is the user's own. A hidden file is anything else that the application keeps. */
export type FileRole = "document" | "hidden";

export interface Scene {
  typed: Typed;
  /** The files and folders that checks may read. */
  roots: readonly string[];
  /** The application's own in dconf, such as `/org/example/editor/`. */
  subtrees: readonly string[];
  /** Whether the seed has all of a folder's files. Only then is a file that it lacks known to be new. */
  isWhole(folder: string): boolean;
  /** Undefined for a file that is never part of a task, such as a lock or a cache. */
  roleOf(path: string): FileRole | undefined;
  /** When the demonstration took place, in milliseconds since 1970. A date far from it is no stamp. */
  at?: number | undefined;
  /** Whether a replay on another day shows the times and random ids, so that their shape need not. */
  isCalibrated: boolean;
  /** Whether each group of steps has its omit probe. Only then is what they all wrote no group's own doing. */
  omitsEveryGroup?: boolean | undefined;
  /** The task has a goal that is in no file, such as an answer. Its steps may then serve that, and need change nothing. */
  hasOtherGoal?: boolean | undefined;
  /** The folders that the demonstration made or removed, since a listing shows none that is empty. */
  changedFolders?: readonly string[];
  /** Whether a file was last written before the application showed a window, and so before any step. */
  wasWrittenOnStarting?(path: string): boolean;
  /** A real home at the demonstration's end, before its settings lost the records that name other documents. */
  uncleaned?: ViewSource | undefined;
  /** Texts that differ in the environment, such as the captured home. No check may hold one. */
  localTexts: readonly string[];
}

export const withTildeForHome = (text: string, { localTexts }: Scene): string =>
  localTexts.reduce((rest, home) => rest.replaceAll(home, "~"), text);
