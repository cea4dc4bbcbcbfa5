import type { TaskResult } from "../checks/result";
import type { Ending } from "../core/ending";
import { type ErrorJson, refusal } from "../core/errors";
import { refuseNewerFormat } from "../core/format-version";
import { isJsonObject } from "../core/json";
import { readRecord } from "../host/input-file";
import { join } from "../host/path";

export const EPISODE_FILE = "episode.json";
export const TRAJECTORY_FILE = "trajectory.json";
export const EPISODE_HOME = "home";
export const EPISODE_FORMAT_VERSION = 2;

/** Why an agent stopped, where rea started it. */
export type StopReason = "finish" | "exit" | "crash" | "timeout" | "max_steps";

/** `episode.json`. It is written last, so a folder that has it is whole. */
export interface EpisodeFile {
  format_version: typeof EPISODE_FORMAT_VERSION;
  /** Null for a bundle without a task. */
  task: string | null;
  variant: number;
  prompt: string;
  /** Of the task that gave the grade. */
  task_sha256: string | null;
  /** The path by which the application knew its home. */
  home_spelling: string;
  started_at: string;
  steps: number;
  ending: Ending | null;
  stopped_by?: StopReason;
  /** How the agent crashed, in words. */
  agent_error?: string;
  /** Null when nobody asked for one, or when `error` says why there is none. */
  grade: (TaskResult & { application_error?: ErrorJson; other_version?: string }) | null;
  error?: ErrorJson;
  timings_ms: { boot: number; work: number; grade: number };
}

export function readEpisode(folder: string): EpisodeFile {
  const path = join(folder, EPISODE_FILE);
  const kind = { code: "episode_invalid", remedy: "Name one folder of those that --episodes or `rea eval` wrote." };
  const stored = readRecord(path, kind);
  if (isJsonObject(stored)) refuseNewerFormat("episode", path, stored.format_version, EPISODE_FORMAT_VERSION);
  if (!isJsonObject(stored) || typeof stored.home_spelling !== "string" || !isJsonObject(stored.timings_ms)) {
    throw refusal(kind.code, `${path} is not an episode's.`, kind.remedy);
  }
  return stored as unknown as EpisodeFile;
}
