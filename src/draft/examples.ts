import { gradeViews } from "../checks/grade";
import type { Check } from "../checks/task";
import type { ViewSource } from "../checks/view-source";
import { canonicalJson } from "../core/json";
import type { Requirement } from "./require/requirement";
import { findRequirements } from "./require/requirements";
import { editsOf } from "./study/edits";
import { changedFiles } from "./study/files";
import { studyFile } from "./study/part-study";
import type { Runs, Scene } from "./study/runs";

// What other runs teach: which replays did the task, and how examples that were labelled right or wrong change the draft.

export const passes = (checks: Check[], home: ViewSource, seed: ViewSource): boolean =>
  gradeViews({ name: "draft", checks }, { home, seed }).verdict === "pass";

const checksOf = (requirements: readonly Requirement[]): Check[] => requirements.flatMap(({ checks }) => checks);

/**
 * A replay that went astray would make the task itself look like noise. One counts only if it changed every file that the
 * demonstration's task is in, and brought the same values of the prompt's.
 */
export function didTheTask(
  replay: ViewSource,
  demonstrated: readonly Requirement[],
  runs: Runs,
  scene: Scene,
): boolean {
  const own: Runs = { ...runs, end: replay, replays: [] };
  const files = changedFiles(own, scene);
  const edits = files.flatMap((file) => studyFile(file, own)).flatMap((part) => editsOf(part, scene));
  const isMet = (requirement: Requirement): boolean => {
    if (passes(requirement.checks, replay, runs.seed)) return true;
    const stated = requirement.edits.flatMap((edit) => edit.stated);
    const varies = requirement.edits.some(
      ({ after }) => typeof after === "string" && /\d/.test(after) && !scene.prompt.states(after),
    );
    const brought = edits.filter(({ part }) => part.file.path === requirement.file).flatMap((edit) => edit.stated);
    return stated.length > 0 && varies && stated.every((value) => brought.includes(value));
  };
  const isAsked = ({ edits }: Requirement): boolean =>
    edits.length === 0 || edits.some(({ stated, named }) => stated.length + named.length > 0);
  return demonstrated.some(isAsked) ? demonstrated.filter(isAsked).every(isMet) : demonstrated.some(isMet);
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
