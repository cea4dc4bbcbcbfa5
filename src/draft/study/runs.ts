import type { ViewSource } from "../../checks/view-source";
import type { Prompt } from "../prompt/prompt";

/** The homes that a draft learns from. */
export interface Runs {
  seed: ViewSource;
  /** After the demonstration. */
  end: ViewSource;
  /** After the application was used without doing the task. */
  idles: readonly ViewSource[];
  /** After the same demonstration on another day and host. */
  replays: readonly ViewSource[];
}

/** A document is the user's own; a settings file is anything else that the application keeps. */
export type FileRole = "document" | "settings";

export interface Scene {
  prompt: Prompt;
  /** The files and folders that checks may read. */
  roots: readonly string[];
  /** Whether the seed has all of a folder's files. Only then is a file that it lacks known to be new. */
  isWhole(folder: string): boolean;
  /** Undefined for a file that is never part of a task, such as a lock or a cache. */
  roleOf(path: string): FileRole | undefined;
  /** When the demonstration took place, in milliseconds since 1970. A date far from it is no stamp. */
  at?: number | undefined;
  /** The folders that the demonstration made or removed, since a listing shows none that is empty. */
  changedFolders?: readonly string[];
  /** Texts that differ in the environment, such as the captured home. No check may hold one. */
  localTexts: readonly string[];
}
