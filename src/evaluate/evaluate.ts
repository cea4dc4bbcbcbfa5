import { EPISODE_HOME, type EpisodeFile, readEpisode } from "../bundle/episode-file";
import { gradeServed } from "../bundle/served-home";
import { seedTree } from "../bundle/shipped-seed";
import { windowsKeptBeside } from "../bundle/windows-file";
import { createEvidence, type Evidence } from "../core/evidence";
import type { Job } from "../core/progress";
import { screenSizeText } from "../core/screen-size";
import type { ToolSet } from "../core/tool-set";
import { requireIsolation } from "../desktop/requirements";
import { requireInstalled } from "../episode/bundle-setup";
import { taskDigest, writeEpisodeFile } from "../episode/kept-episode";
import { type Conditions, limitationsOf } from "../episode/setup";
import { folderTree } from "../host/folder-tree";
import { join, resolve } from "../host/path";
import { publishPrivateFile } from "../host/private-files";
import type { Agent } from "./agents";
import { junitXml } from "./junit";
import { openOutput } from "./output-folder";
import { inShard, type PlannedEpisode, type PlannedTask, planEpisodes, planTasks, type Shard } from "./plan";
import { playEpisodes } from "./play-episodes";
import { type Attempt, attemptOf, EVAL_FILE, type EvalResult, summarize } from "./summary";
import { labelOf } from "./wording";

export interface EvalRequest {
  bundles: readonly string[];
  output: string;
  /** `nop`, `oracle` or the command, as it was given. */
  agentText: string;
  agentFor(tasks: readonly PlannedTask[]): Agent;
  tools: ToolSet;
  attempts: number;
  /** How many of each family. */
  variants?: number;
  jobs: number;
  maxSteps: number;
  timeoutSeconds: number;
  shard: Shard;
  conditions: Conditions;
  /** Hears the result even when the run is interrupted. */
  onResult(evidence: Evidence<EvalResult>, output: string): void;
}

/** The episode as it was kept, graded again if its task has been mended since. Undefined unless it is whole. */
function keptEpisode({ planned: { task, bundle }, folder }: PlannedEpisode, output: string): EpisodeFile | undefined {
  const path = join(output, folder);
  let file: EpisodeFile;
  try {
    file = readEpisode(path);
  } catch (error) {
    if (Object(error).code === "episode_invalid") return undefined;
    throw error;
  }
  const task_sha256 = taskDigest(task);
  if (!file.grade || file.task_sha256 === task_sha256) return file;
  const [home, seed] = [folderTree(join(path, EPISODE_HOME)), seedTree(bundle, file.home_spelling)];
  const windows = windowsKeptBeside(join(path, EPISODE_HOME));
  const grade = {
    ...file.grade,
    ...gradeServed(task, bundle.plan, { home, seed, ending: file.ending ?? undefined, windows }),
  };
  writeEpisodeFile(path, { ...file, task_sha256, grade });
  return { ...file, task_sha256, grade };
}

function publish(request: EvalRequest, output: string, result: EvalResult): Evidence<EvalResult> {
  const { tools, attempts, variants = 1, maxSteps, timeoutSeconds, shard, conditions } = request;
  const evidence = createEvidence("evaluate_agent", {
    subject: { name: request.agentText, local_path: output },
    parameters: {
      tools,
      attempts,
      ...(variants > 1 && { variants }),
      max_steps: maxSteps,
      timeout: timeoutSeconds,
      shard: `${shard.index}/${shard.count}`,
    },
    result,
    limitations: limitationsOf(conditions),
    isolation: conditions.isolated ? "container" : "process",
  });
  publishPrivateFile(join(output, "junit.xml"), junitXml(result));
  publishPrivateFile(join(output, EVAL_FILE), `${JSON.stringify(evidence, null, 1)}\n`);
  request.onResult(evidence, output);
  return evidence;
}

/** Plays the shard's episodes that the output folder lacks, and sums up all of the shard's that it then holds. */
export async function evaluate(request: EvalRequest, job: Job): Promise<Evidence<EvalResult>> {
  const { agentText, conditions, shard, jobs } = request;
  const tasks = planTasks(request.bundles, request.variants);
  const agent = request.agentFor(tasks);
  const bundles = [...new Map(tasks.map(({ bundle }) => [bundle.folder, bundle])).values()];
  for (const bundle of bundles) await requireInstalled(bundle, conditions);
  if (conditions.isolated) await requireIsolation();
  const output = request.output && resolve(request.output);
  const settings = {
    "--agent": agentText,
    "--tools": request.tools,
    "--max-steps": request.maxSteps,
    "--timeout": request.timeoutSeconds,
    "--screen": conditions.screen ? screenSizeText(conditions.screen) : null,
  };
  using _ = openOutput(output, settings, shard);

  const planned = inShard(planEpisodes(tasks, request.attempts), shard);
  const attempts = new Map<PlannedEpisode, Attempt>();
  const toPlay = planned.filter((episode) => {
    const file = keptEpisode(episode, output);
    if (file) attempts.set(episode, attemptOf(episode, file, output));
    return !file?.grade;
  });
  let done = planned.length - toPlay.length;
  let passed = attempts.values().reduce((sum, { verdict }) => sum + Number(verdict === "pass"), 0);
  const showCount = (): void => {
    const message = `${done} of ${planned.length} episodes, ${passed} passed`;
    job.progress({ phase: "eval", message, count: { done, total: planned.length } });
  };
  const onPlayed = (episode: PlannedEpisode, file: EpisodeFile): void => {
    const attempt = attemptOf(episode, file, output);
    const { folder, verdict, score } = attempt;
    attempts.set(episode, attempt);
    [done, passed] = [done + 1, passed + Number(verdict === "pass")];
    const trouble = file.error?.message ?? file.agent_error;
    const message = `${labelOf({ ...episode.planned, name: episode.planned.task.name })}, attempt ${episode.attempt}: ${verdict}${trouble ? `. ${trouble}` : ""}`;
    job.progress({ phase: "eval", message, event: { kind: "graded", episode: folder, verdict, score } });
  };

  const ticker = setInterval(showCount, 250);
  const agentName = agentText === "nop" || agentText === "oracle" ? agentText : "command";
  const hidden = [output, ...bundles.map(({ folder }) => folder)];
  const playing = { output, agent, agentName, conditions, jobs, hidden, onPlayed };
  const [outcome] = await Promise.allSettled([playEpisodes(toPlay, playing, job)]);
  clearInterval(ticker);

  const played = planned.flatMap((episode) => {
    // A shard that overlaps this one may have played it meanwhile.
    const file = attempts.has(episode) ? undefined : keptEpisode(episode, output);
    const attempt = file ? attemptOf(episode, file, output) : attempts.get(episode);
    return attempt ? [[episode.planned, attempt] as const] : [];
  });
  const evidence = publish(request, output, summarize(played, planned.length - played.length));
  if (outcome.status === "rejected") throw outcome.reason;
  return evidence;
}
