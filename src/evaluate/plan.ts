import { readBundle } from "../bundle/manifest";
import { plainTaskName } from "../bundle/variants/variant";
import { refusal } from "../core/errors";
import { sha256 } from "../core/sha256";
import { type ShippedTask, shippedTask } from "../episode/grading";
import { join } from "../host/path";

const EPISODES_FOLDER = "episodes";

export interface PlannedTask extends ShippedTask {
  /**
   * Its name and a digest of all that the agent meets: the prompt, the seed and the launch. A task whose checks were
   * mended keeps its key, and so its episodes.
   */
  key: string;
}

export interface PlannedEpisode {
  planned: PlannedTask;
  /** From 1. */
  attempt: number;
  /** Relative to the output folder. */
  folder: string;
}

export interface Shard {
  /** From 1 to `count`. */
  index: number;
  count: number;
}

/** Every task of every bundle, and of each family the first `variants`. */
export function planTasks(folders: readonly string[], variants = 1): PlannedTask[] {
  const tasks = new Map<string, PlannedTask>();
  for (const bundle of folders.map(readBundle)) {
    if (bundle.tasks.length === 0) {
      throw refusal("no_task", `The bundle ${bundle.folder} holds no task.`, "Export it with --task FILE.");
    }
    const { seed, launch, other_applications = [], services = [] } = bundle.plan;
    const start = JSON.stringify([seed, launch.command, bundle.screen, ...other_applications, ...services]);
    const variantsOf = ({ name }: { name: string }) => {
      const length = Math.min(variants, shippedTask(bundle, name).variants);
      return Array.from({ length }, (_, variant) => shippedTask(bundle, name, variant));
    };
    for (const shipped of bundle.tasks.flatMap(variantsOf)) {
      const { name, prompt } = shipped.task;
      const met = start + prompt + (JSON.stringify(shipped.bundle.start) ?? "");
      const key = `${plainTaskName(name, shipped.variant)}-${sha256(met).slice(0, 8)}`;
      const twin = tasks.get(key)?.bundle.folder;
      if (twin) {
        const message = `${twin} and ${bundle.folder} hold the same task, ${name}.`;
        throw refusal("task_repeated", message, "Name one of them, and pass --attempts to play it more often.");
      }
      tasks.set(key, { ...shipped, key });
    }
  }
  return [...tasks.values()];
}

/** In the order of the keys, so that shards agree however each machine lists the bundles. */
export function planEpisodes(tasks: readonly PlannedTask[], attempts: number): PlannedEpisode[] {
  return tasks
    .toSorted((left, right) => (left.key < right.key ? -1 : 1))
    .flatMap((planned) =>
      Array.from({ length: attempts }, (_, index) => {
        const attempt = index + 1;
        return { planned, attempt, folder: join(EPISODES_FOLDER, `${planned.key}-${attempt}`) };
      }),
    );
}

export const inShard = <T>(all: readonly T[], { index, count }: Shard): T[] =>
  all.filter((_, at) => at % count === index - 1);
