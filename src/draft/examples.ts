import { gradeViews } from "../checks/grade";
import type { Check } from "../checks/task/schema";
import type { ViewSource } from "../checks/view-source";
import { canonicalJson } from "../core/json";
import { type Delta, deltasBetween } from "../views/tree/deltas";
import { counterpart, partsOf } from "../views/tree/parts";
import { pathKey, startsWith } from "../views/tree/paths";
import type { Requirement } from "./require/requirement";
import { findRequirements } from "./require/requirements";
import type { Edit } from "./study/edits";
import type { PartStudy } from "./study/part-study";
import type { Runs, Scene } from "./study/runs";

// What other runs teach: which replays did the task, and how examples that were labelled right or wrong change the draft.

export const passes = (checks: Check[], home: ViewSource, seed: ViewSource): boolean =>
  gradeViews({ name: "draft", checks }, { home, seed }).verdict === "pass";

const checksOf = (requirements: readonly Requirement[]): Check[] => requirements.flatMap(({ checks }) => checks);

/** Whether a replay's own changes include one in the same place as this edit of the demonstration's. */
function isRepeated({ part, kind, oldPath, newPath = [], otherParent }: Edit, replay: ViewSource): boolean {
  const view = counterpart(part, partsOf(replay.view(part.file.path)));
  return (
    view !== undefined &&
    replayDeltas
      .getOrInsertComputed(part, () => new Map())
      .getOrInsertComputed(replay, () => deltasBetween(part, part.base, view))
      .some((delta) =>
        kind === "added"
          ? delta.newPath &&
            pathKey(delta.otherParent ?? delta.newPath.slice(0, -1)) === pathKey(otherParent ?? newPath.slice(0, -1))
          : delta.oldPath && oldPath && (startsWith(oldPath, delta.oldPath) || startsWith(delta.oldPath, oldPath)),
      )
  );
}

const replayDeltas = new WeakMap<PartStudy, Map<ViewSource, Delta[]>>();

/**
 * The replays that did the task. One that went astray would make the task itself look like noise, so a replay counts only
 * if it changed every place that the demonstration did, and leaves a draft that it passes with the same stated values.
 */
export function soundReplays(runs: Runs, scene: Scene): ViewSource[] {
  const requirementsWith = (replays: ViewSource[]): Requirement[] =>
    findRequirements({ ...runs, replays }, scene).requirements;
  const demonstrated = (runs.replays.length > 0 ? requirementsWith([]) : [])
    .flatMap(({ edits }) => edits)
    .filter(({ kind }) => kind !== "moved" || scene.prompt.asksFor("reordering"));
  return runs.replays.filter((replay) => {
    if (!demonstrated.every((edit) => isRepeated(edit, replay))) return false;
    const calibrated = requirementsWith([replay]);
    const stated = new Set(calibrated.flatMap(({ edits }) => edits.flatMap((edit) => edit.stated)));
    const keepsValues = demonstrated.every((edit) =>
      edit.stated.every((value) => stated.has(value) || (/^\d\d?$/.test(value) && edit.named.length === 0)),
    );
    const keepsTask = calibrated.length > 0 || demonstrated.length === 0;
    return (
      keepsValues &&
      keepsTask &&
      calibrated.every(({ checks }) => passes(checks, replay, runs.seed) || !passes(checks, runs.end, runs.seed))
    );
  });
}

const asOne = (checks: Check[]): Check => (checks.length === 1 ? (checks[0] as Check) : { kind: "all_of", checks });

/** Makes the requirements pass one more right solution: by an alternative where it differs, else by dropping a check. */
export function admit(
  example: ViewSource,
  requirements: readonly Requirement[],
  runs: Runs,
  scene: Scene,
): Requirement[] {
  const holds = (check: Check): boolean => passes([check], example, runs.seed);
  const unmet = requirements.filter(({ checks }) => !checks.every(holds));
  if (unmet.length === 0) return [...requirements];
  const met = requirements.filter((requirement) => !unmet.includes(requirement));
  const theirs = findRequirements({ ...runs, end: example, replays: [] }, scene).requirements.filter(
    ({ checks }) => !passes(checks, runs.end, runs.seed),
  );
  const answered = [...unmet, ...theirs].map((requirement) => ({ ...requirement, checks: [], values: [] }));
  if (theirs.length === 0)
    return [...met, ...unmet.map((requirement) => ({ ...requirement, checks: requirement.checks.filter(holds) }))];
  const [only, ...more] = checksOf(unmet);
  const ours = only?.kind === "any_of" && more.length === 0 ? only.checks : [asOne(checksOf(unmet))];
  const either: Check = { kind: "any_of", checks: [...ours, asOne(checksOf(theirs))] };
  return [...met, ...answered, { ...(unmet[0] as Requirement), checks: [either] }];
}

/** The least that every right run holds and a wrong one lacks. Undefined when they cannot be told apart. */
export function tellApart(
  wrong: ViewSource,
  rights: readonly ViewSource[],
  runs: Runs,
  scene: Scene,
): Requirement | undefined {
  // Measured from the wrong home, the demonstration's changes are exactly what it got wrong.
  const fromWrong: Runs = { ...runs, seed: wrong, idles: [] };
  const candidates = findRequirements(fromWrong, scene, (edits) =>
    edits.filter(({ doubt }) => doubt !== "noise" && doubt !== "time"),
  ).requirements;
  const weight = ({ edits: [edit], checks }: Requirement): number =>
    (edit?.doubt ? 1e6 : 0) + (edit?.stated.length || edit?.named.length ? 0 : 1e4) + canonicalJson(checks).length;
  const found = candidates
    .toSorted((left, right) => weight(left) - weight(right))
    .find(({ checks }) => !passes(checks, wrong, runs.seed) && rights.every((home) => passes(checks, home, runs.seed)));
  return found && { ...found, places: [] };
}
