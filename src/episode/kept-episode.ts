import { rmSync } from "node:fs";
import {
  EPISODE_FILE,
  EPISODE_FORMAT_VERSION,
  EPISODE_HOME,
  type EpisodeFile,
  TRAJECTORY_FILE,
} from "../bundle/episode-file";
import type { Task } from "../checks/task/schema";
import { sha256 } from "../core/sha256";
import { givenEnding } from "../driver/ending-file";
import { TRAIL_FILE, TRAIL_VARIABLE, Trail } from "../driver/trail/trail";
import { basename, join, resolve } from "../host/path";
import { systemPath } from "../host/path-bytes";
import { publishPrivateFile } from "../host/private-files";
import type { Environment } from "./environment";
import { trajectoryOf } from "./trajectory";

export const taskDigest = (task: Task): string => sha256(JSON.stringify(task));

/** Python's readers refuse half of a surrogate pair, which an agent may have typed. */
const wellFormed = (_key: string, value: unknown): unknown =>
  typeof value === "string" ? value.toWellFormed() : value;

export function writeEpisodeFile(folder: string, episode: EpisodeFile): void {
  publishPrivateFile(join(folder, EPISODE_FILE), `${JSON.stringify(episode, null, 2)}\n`);
}

type Outcome = Pick<EpisodeFile, "grade" | "error" | "timings_ms" | "stopped_by" | "agent_error">;

/** The folder of one episode, while that is played. Disposing of one that was never written removes it. */
export class KeptEpisode implements Disposable {
  readonly home: string;
  readonly #trail: Trail;
  readonly #startedAt = new Date().toISOString();
  #desktop: Environment["desktop"] | undefined;
  #isWritten = false;

  constructor(
    readonly folder: string,
    /** The trajectory's name for who acts. */
    private readonly actor: string,
    private readonly variant = 0,
  ) {
    this.home = join(folder, EPISODE_HOME);
    this.#trail = new Trail(folder);
  }

  /** One under a new name in `folder`. Names sort by task and then by time, and several runs may share the folder. */
  static within(folder: string, task: Task | undefined, actor: string, variant = 0): KeptEpisode {
    const time = new Date().toISOString().replace(/[-:]|\..*/g, "");
    const name = `${task?.name ?? "episode"}-${time}-${crypto.randomUUID().slice(0, 8)}`;
    return new KeptEpisode(join(resolve(folder), name), actor, variant);
  }

  get isWritten(): boolean {
    return this.#isWritten;
  }

  /** From here on, every driver of this desktop adds its calls, in whichever process it runs. */
  async begin({ desktop, application }: Environment): Promise<void> {
    this.#desktop = desktop;
    desktop.env = { ...desktop.env, [TRAIL_VARIABLE]: this.folder };
    const png = await application.screenshot();
    if (png) this.#trail.png(png);
  }

  async hasSteps(): Promise<boolean> {
    return (await this.#trail.read()).steps.length > 0;
  }

  /** Makes room for a later state of the home. The folder does not claim to be whole until it is written again. */
  clearHome(): void {
    rmSync(join(this.folder, EPISODE_FILE), { force: true });
    rmSync(systemPath(this.home), { recursive: true, force: true });
    this.#isWritten = false;
  }

  async write(task: Task | undefined, outcome: Outcome): Promise<EpisodeFile> {
    const trail = await this.#trail.read();
    const [prompt, startedAt] = [task?.prompt ?? "", this.#startedAt];
    const trajectory = trajectoryOf({ id: basename(this.folder), actor: this.actor, prompt, startedAt }, trail);
    publishPrivateFile(join(this.folder, TRAJECTORY_FILE), `${JSON.stringify(trajectory, wellFormed, 1)}\n`);
    const episode: EpisodeFile = {
      format_version: EPISODE_FORMAT_VERSION,
      task: task?.name ?? null,
      variant: this.variant,
      prompt,
      task_sha256: task ? taskDigest(task) : null,
      home_spelling: this.#desktop?.homeSpelling ?? "",
      started_at: startedAt,
      steps: trail.steps.length,
      ending: outcome.error ? null : (givenEnding(this.#desktop?.endingFile) ?? null),
      ...outcome,
    };
    writeEpisodeFile(this.folder, episode);
    this.#isWritten = true;
    return episode;
  }

  [Symbol.dispose](): void {
    rmSync(systemPath(this.#isWritten ? join(this.folder, TRAIL_FILE) : this.folder), { recursive: true, force: true });
  }
}
