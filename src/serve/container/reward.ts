import { chmodSync, mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { CONTAINER } from "../../bundle/container-layout";
import { TASK_INPUT } from "../../checks/task/file";
import { asReaError } from "../../core/errors";
import { TRAIL_FILE } from "../../driver/trail/trail";
import type { Grade } from "../../episode/grading";
import { readInput } from "../../host/input-file";
import { join } from "../../host/path";
import { CONTROL_SOCKET, request } from "./channel";
import { desktopNotRunning, requireContainerRoot } from "./ready";

const REWARD_FILE = "reward.txt";
const REASONS_FILE = "grade.json";
const EPISODE_FOLDER = "episode";

/** Undefined is "undecided". A crash changes nothing: a trial without a reward would be an agent's way out of a 0. */
export function rewardOf({ verdict }: Pick<Grade, "verdict">): 0 | 1 | undefined {
  return ({ pass: 1, fail: 0, undecided: undefined } as const)[verdict];
}

/** The agent could write here until now, and Harbor would believe a reward.json of its making. */
function takeOver(logs: string): void {
  mkdirSync(logs, { recursive: true });
  try {
    chmodSync(logs, statSync(logs).mode & 0o755);
  } catch {
    // Some back ends mount the folder with fixed modes.
  }
  for (const name of [REWARD_FILE, "reward.json", REASONS_FILE, EPISODE_FOLDER])
    rmSync(join(logs, name), { recursive: true, force: true });
}

/**
 * Harbor collects /logs/artifacts before it runs the verifier, so the episode goes with the verifier's logs. The host's
 * user, who may not be root, must be able to read it. Links are left out, since they would lead into that user's files.
 */
function publishEpisode(logs: string): void {
  const script = `mkdir "$2" && cp -RP "$1/." "$2" && rm -f "$2/${TRAIL_FILE}" && find "$2" -type l -delete && chmod -R a+rX "$2"`;
  Bun.spawnSync(["/bin/sh", "-c", script, "sh", CONTAINER.episode, join(logs, EPISODE_FOLDER)], { stderr: "inherit" });
}

/** Ends the agent's access to the desktop, grades, and leaves Harbor one reward file or none. */
export async function gradeForHarbor(taskFile: string, logs: string): Promise<Grade> {
  requireContainerRoot();
  takeOver(logs);
  const write = (name: string, value: unknown) =>
    writeFileSync(join(logs, name), `${JSON.stringify(value)}\n`, { flag: "wx" });
  try {
    const grade = await request<Grade>(CONTROL_SOCKET, { operation: "grade", task: readInput(taskFile, TASK_INPUT) });
    if (!grade) throw desktopNotRunning();
    const reward = rewardOf(grade);
    write(REASONS_FILE, grade);
    if (reward !== undefined) write(REWARD_FILE, reward);
    publishEpisode(logs);
    return grade;
  } catch (error) {
    write(REASONS_FILE, { error: asReaError(error) });
    throw error;
  }
}
