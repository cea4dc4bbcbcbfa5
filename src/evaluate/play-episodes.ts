import { existsSync, rmSync } from "node:fs";
import { EPISODE_FILE, type EpisodeFile } from "../bundle/episode-file";
import type { Bundle } from "../bundle/manifest";
import { asReaError, type ReaError } from "../core/errors";
import { ExitStatus } from "../core/exit-status";
import type { Job } from "../core/progress";
import { bundleSetup } from "../episode/bundle-setup";
import { Environment } from "../episode/environment";
import { endPlanOf, gradeEndState } from "../episode/grading";
import { KeptEpisode } from "../episode/kept-episode";
import { allOf } from "../episode/parallel";
import { type Actor, play } from "../episode/play";
import type { Conditions } from "../episode/setup";
import { startChangesOf } from "../episode/variant-start";
import { tryLock } from "../host/folder-lock";
import { join } from "../host/path";
import { systemPath } from "../host/path-bytes";
import type { Agent, Stop } from "./agents";
import type { PlannedEpisode } from "./plan";

/** After this many starts in a row have failed, the bundle's other episodes are left for the next run. */
const MOST_FAILED_STARTS = 3;

export interface Playing {
  output: string;
  agent: Agent;
  /** The trajectories' name for it. */
  agentName: string;
  conditions: Conditions;
  jobs: number;
  /** What no desktop may see: every bundle, and the output. */
  hidden: readonly string[];
  onPlayed(episode: PlannedEpisode, file: EpisodeFile): void;
}

/** A refusal, such as a missing program, would meet every episode alike. */
function unlessRefused(error: ReaError): ReaError {
  if (error.exitStatus === ExitStatus.refused && error.code !== "session_unavailable") throw error;
  return error;
}

async function playOne(environment: Environment, episode: PlannedEpisode, playing: Playing, job: Job) {
  const { planned } = episode;
  const folder = join(playing.output, episode.folder);
  rmSync(systemPath(folder), { recursive: true, force: true });
  using kept = new KeptEpisode(folder, playing.agentName, planned.variant);
  environment.startChanges = startChangesOf(planned.bundle);
  let stop: Stop | undefined;
  let hasStarted = false;
  const actor: Actor = async () => {
    hasStarted = true;
    await kept.begin(environment);
    stop = await playing.agent({ environment, planned, folder }, job);
  };
  const { end, error, timingsMs } = await play(environment, { ...endPlanOf(planned), actor, keepHome: kept.home }, job);
  const ended = performance.now();
  let outcome: Pick<EpisodeFile, "grade" | "error">;
  try {
    if (error) throw error;
    outcome = { grade: gradeEndState(planned, end) };
  } catch (thrown) {
    outcome = { grade: null, error: unlessRefused(asReaError(thrown)).toJSON() };
  }
  const { boot, act: work, settle } = timingsMs;
  const timings_ms = { boot, work, grade: settle + Math.round(performance.now() - ended) };
  return { hasStarted, file: await kept.write(planned.task, { ...stop, ...outcome, timings_ms }) };
}

/** Plays the episodes, `jobs` at a time. Each is whole on the disk before `onPlayed` hears of it. */
export async function playEpisodes(episodes: readonly PlannedEpisode[], playing: Playing, job: Job): Promise<void> {
  const waiting = episodes.toReversed();
  const failedStarts = new Map<string, number>();
  const trouble = new AbortController();
  const shared = { ...job, signal: AbortSignal.any([job.signal, trouble.signal]) };
  const seenBefore = new Set(episodes.filter(({ folder }) => existsSync(join(playing.output, folder, EPISODE_FILE))));

  const playRunOf = async (bundle: Bundle): Promise<void> => {
    const options = { ...playing.conditions, keepSpare: waiting.length > playing.jobs };
    let environment: Environment | undefined;
    await using stack = new AsyncDisposableStack();
    while (waiting.at(-1)?.planned.bundle.folder === bundle.folder) {
      const episode = waiting.pop() as PlannedEpisode;
      // Shards of different counts overlap, and another of them may have this episode, or have played it by now.
      using lock = tryLock(join(playing.output, episode.folder));
      const isTaken =
        !lock || (!seenBefore.has(episode) && existsSync(join(playing.output, episode.folder, EPISODE_FILE)));
      if (isTaken || (failedStarts.get(bundle.folder) ?? 0) >= MOST_FAILED_STARTS) continue;
      environment ??= stack.use(new Environment(bundleSetup(bundle, playing.hidden), options));
      const { hasStarted, file } = await playOne(environment, episode, playing, shared);
      failedStarts.set(bundle.folder, hasStarted ? 0 : (failedStarts.get(bundle.folder) ?? 0) + 1);
      playing.onPlayed(episode, file);
    }
  };
  const work = async (): Promise<void> => {
    try {
      for (let next = waiting.at(-1); next; next = waiting.at(-1)) await playRunOf(next.planned.bundle);
    } catch (error) {
      trouble.abort(error);
      throw shared.signal.reason;
    }
  };
  await allOf(Array.from({ length: Math.min(playing.jobs, episodes.length) }, work));
}
