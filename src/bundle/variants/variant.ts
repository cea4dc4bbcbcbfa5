import { parseTask } from "../../checks/task/file";
import type { Task } from "../../checks/task/schema";
import { refusal } from "../../core/errors";
import { canonicalJson } from "../../core/json";
import { sha256 } from "../../core/sha256";
import type { ReplayStep } from "../../driver/log/step";
import { type Bundle, chooseTask } from "../manifest";
import type { SeedPlan } from "../plan-schema";
import { type Family, parseFamily } from "./family-schema";
import { filledLog, filledTask } from "./marks";
import { type Start, startWith } from "./start";
import { valuesOf, windowPlaceOf } from "./values";

/** An ordinary task, with an ordinary log that solves it. Variant 0 has no `start`. */
export interface Variant {
  task: Task;
  oracle: ReplayStep[];
  start: Start | undefined;
}

/** What ties a family to the task and the seed on which it was proven. */
export const digestsOf = (task: Task, seed: SeedPlan): Pick<Family, "task_sha256" | "seed_sha256"> => ({
  task_sha256: sha256(canonicalJson(task)),
  seed_sha256: sha256(canonicalJson([seed.files.map((file) => [file.path, file.sha256]), seed.dconf])),
});

/** `demonstrated` is the family's own task, which is variant 0. */
export function variantOf(family: Family, demonstrated: Task, variant: number): Variant {
  const { parameters, slots } = family;
  const values = valuesOf(parameters, variant);
  const oracle = filledLog(family.oracle as unknown as ReplayStep[], slots, values);
  if (variant === 0) return { task: demonstrated, oracle, start: undefined };
  return {
    task: parseTask(filledTask(family.task as Task, slots, values), `variant ${variant} of ${demonstrated.name}`),
    oracle,
    start: startWith(parameters, values, family.varies_window ? windowPlaceOf(variant) : undefined),
  };
}

export interface ChosenVariant {
  /** With the variant's start. */
  bundle: Bundle;
  task: Task;
  variant: number;
  /** How many the task has. One without a family has only variant 0. */
  variants: number;
  /** Only a family has it. */
  oracle?: ReplayStep[] | undefined;
}

const parsed = new WeakMap<object, { task: Task; family: Family | undefined }>();

/** What `--task NAME` and `--variant N` mean. A variant also goes by the name that it has as a plain task. */
export function chooseVariant(bundle: Bundle, name: string | undefined, variant = 0): ChosenVariant {
  const number = Number(/-v([1-9]\d*)$/.exec(name ?? "")?.[1]);
  const owner = bundle.tasks.find((each) => each.family && plainTaskName(each.name, number) === name);
  if (owner && variant === 0 && bundle.tasks.every((each) => each.name !== name))
    return chooseVariant(bundle, owner.name, number);
  const { task, family } = parsed.getOrInsertComputed(chooseTask(bundle, name), () => {
    const chosen = chooseTask(bundle, name);
    const origin = `the task ${chosen.name} of ${bundle.folder}`;
    const own = parseTask(chosen.definition, origin);
    return { task: own, family: chosen.family && parseFamily(chosen.family, `The family of ${origin}`) };
  });
  const variants = family?.variants ?? 1;
  if (variant >= variants) {
    throw refusal(
      "variant_not_found",
      `The task ${task.name} has no variant ${variant}: ${family ? `they run from 0 to ${variants - 1}` : "it is no family"}.`,
      family ? "Name one of those." : "Leave the variant out, or build the recipe with --vary.",
    );
  }
  if (!family) return { bundle, task, variant, variants };
  const { start, ...own } = variantOf(family, task, variant);
  return { ...own, bundle: { ...bundle, start }, variant, variants };
}

const MOST_NAME_LETTERS = 56;

/** The name of a variant that is written out as a task of its own. */
export const plainTaskName = (name: string, variant: number): string =>
  variant === 0 ? name : `${name.slice(0, MOST_NAME_LETTERS)}-v${variant}`;
