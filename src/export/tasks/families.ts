import type { Bundle } from "../../bundle/manifest";
import { seedTree } from "../../bundle/shipped-seed";
import { FAMILY_INPUT, type Family, parseFamily } from "../../bundle/variants/family-schema";
import { digestsOf, plainTaskName, variantOf } from "../../bundle/variants/variant";
import type { Task } from "../../checks/task/schema";
import { refusal } from "../../core/errors";
import { readRecord } from "../../host/input-file";
import type { WrittenVariant } from "../target";
import { taskSlug } from "./read-tasks";

export interface FamilyRequest {
  /** Each is of one of the tasks. */
  familyFiles?: readonly string[] | undefined;
  /** How many of each family, from variant 0, are also written as plain tasks. */
  variants?: number | undefined;
}

type Seeded = Pick<Bundle, "folder" | "seed_folder" | "plan">;

/** By the name of its task. A family holds only for the very task and seed on which it was proven. */
export function readFamilies(request: FamilyRequest, tasks: readonly Task[], { plan }: Seeded): Map<string, Family> {
  const { familyFiles = [], variants = 1 } = request;
  if (variants > 1 && familyFiles.length === 0) {
    const remedy = "Pass --family with the family.json that `rea build --vary` wrote.";
    throw refusal("family_needed", "--variants needs a family, and none was given.", remedy);
  }
  return new Map(
    familyFiles.map((file) => {
      const family = parseFamily(readRecord(file, FAMILY_INPUT), file);
      const task = tasks.find((each) => digestsOf(each, plan.seed).task_sha256 === family.task_sha256);
      if (task && digestsOf(task, plan.seed).seed_sha256 === family.seed_sha256) return [task.name, family];
      const message = `${file} was proven on ${task ? "another seed than this capture gives" : "another task than those given"}.`;
      throw refusal(
        "family_mismatch",
        message,
        "Give the capture and the task.json of the same build, or build again.",
      );
    }),
  );
}

/** Each family's variants from 0, by the family's name. Variant 0 is the task itself. */
export function writtenVariants(
  families: ReadonlyMap<string, Family>,
  tasks: readonly Task[],
  seeded: Seeded,
  count = 1,
): Map<string, WrittenVariant[]> {
  const taken = new Set(tasks.map(taskSlug));
  const variantsOf = (demonstrated: Task, family: Family) =>
    Array.from({ length: Math.min(count, family.variants) }, (_, number): WrittenVariant => {
      const { task: own, oracle, start } = variantOf(family, demonstrated, number);
      const task = { ...own, name: plainTaskName(own.name, number) };
      if (number > 0 && taken.has(taskSlug(task))) {
        const message = `Variant ${number} of ${own.name} would be written as ${task.name}, which names another task.`;
        throw refusal("task_name_taken", message, 'Change "name" in one of the task files.');
      }
      taken.add(taskSlug(task));
      return { task, number, oracle, start, seed: seedTree({ ...seeded, start }) };
    });
  return new Map(
    tasks.flatMap((task) => {
      const family = families.get(task.name);
      return family ? [[task.name, variantsOf(task, family)]] : [];
    }),
  );
}
