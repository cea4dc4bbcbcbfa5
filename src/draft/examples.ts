import { gradeViews } from "../checks/grade";
import { type Check, fileChecksOf } from "../checks/task/check-schema";
import type { ViewSource } from "../checks/view-source";
import type { OpenChoice } from "./choices";
import { type Note, note } from "./notes";
import type { Drafted } from "./study";

export const passes = (checks: Check[], home: ViewSource, seed: ViewSource): boolean =>
  checks.every((check) => gradeViews({ name: "draft", checks: [check] }, { home, seed }).verdict === "pass");

export const askedBy = ({ requirements = [] }: Drafted): Check[] => requirements.flatMap(({ checks }) => checks);
const checksOf = (drafted: Required<Drafted>): Check[] => [...askedBy(drafted), ...drafted.guards];

/** Whether a choice is held, where that is not as the study left it, and why. */
export type Decisions = Map<OpenChoice, { held: boolean; because: string }>;

export interface Classroom {
  seed: ViewSource;
  /** The choices that an example may flip. */
  choices: readonly OpenChoice[];
  draftWith(decisions: Decisions): Required<Drafted>;
  rights: readonly ViewSource[];
  wrongs: readonly ViewSource[];
}

export const heldIn = (decisions: Decisions, choice: OpenChoice) => decisions.get(choice)?.held ?? choice.held;

/** Flips as few choices as give an example its verdict, and take no other home's away. Undefined when none do. */
function flipsFor(example: ViewSource, isRight: boolean, because: string, decisions: Decisions, room: Classroom) {
  const { seed, draftWith } = room;
  const passesWith = (each: Decisions, home: ViewSource): boolean => passes(checksOf(draftWith(each)), home, seed);
  if (passesWith(decisions, example) === isRight) return decisions;
  const flipped = (some: readonly OpenChoice[]): Decisions =>
    new Map([...decisions, ...some.map((choice) => [choice, { held: !isRight, because }] as const)]);
  const opposite = (isRight ? room.wrongs : room.rights).filter((home) => passesWith(decisions, home) !== isRight);
  const spoilsNothing = (each: Decisions): boolean => {
    const checks = checksOf(draftWith(each));
    return opposite.every((home) => passes(checks, home, seed) !== isRight);
  };
  let some = room.choices.filter((choice) => heldIn(decisions, choice) === isRight);
  if (!isRight) {
    const telling = some.find((choice) => !passesWith(flipped([choice]), example) && spoilsNothing(flipped([choice])));
    return telling && flipped([telling]);
  }
  if (!passesWith(flipped(some), example)) return undefined;
  // The widest are held again first, so that what stays free is narrow.
  for (const choice of some.toSorted((left, right) => Number(left.kind === "value") - Number(right.kind === "value"))) {
    const fewer = some.filter((other) => other !== choice);
    if (passesWith(flipped(fewer), example)) some = fewer;
  }
  // A value that is freed takes any other, though the example shows only one more to be right.
  return some.every(({ kind }) => kind !== "value") && spoilsNothing(flipped(some)) ? flipped(some) : undefined;
}

/** Lets each check that a right example fails be met instead by all that a draft from that example asks. */
function withAlternative(drafted: Required<Drafted>, own: Required<Drafted>, example: ViewSource, seed: ViewSource) {
  const all = [...checksOf(drafted), ...drafted.scoreGuards];
  const failing = new Set(all.filter((check) => !passes([check], example, seed)));
  const files = new Set(fileChecksOf([...failing]).map(({ file }) => file));
  const guards = own.guards.filter((guard) => fileChecksOf([guard]).some(({ file }) => files.has(file)));
  const alternative: Check = { kind: "all_of", checks: [...askedBy(own), ...guards] };
  const widened = (checks: Check[]): Check[] =>
    checks.map((check) => (failing.has(check) ? { kind: "any_of", checks: [check, alternative] } : check));
  return {
    ...drafted,
    requirements: drafted.requirements.map((each) => ({ ...each, checks: widened(each.checks) })),
    guards: widened(drafted.guards),
    scoreGuards: widened(drafted.scoreGuards),
  };
}

/**
 * A right example frees the choices in which it differs, or else becomes an alternative. A wrong one holds a choice
 * that was free. It adds no check of its own, which would rule out that one mistake and none like it.
 */
export function learn(
  examples: { passes: readonly ViewSource[]; fails: readonly ViewSource[] },
  start: Decisions,
  room: Classroom,
  draftFrom: (example: ViewSource) => Required<Drafted>,
): { decisions: Decisions; drafted: Required<Drafted> } {
  const { seed } = room;
  const notes: Note[] = [];
  let decisions = start;
  const rights = [...room.rights];
  const wrongs = [...room.wrongs, ...examples.fails];
  const apart = examples.passes.flatMap((example, at) => {
    const flips = flipsFor(example, true, `right example ${at + 1} does it otherwise`, decisions, { ...room, wrongs });
    if (flips) rights.push(example);
    decisions = flips ?? decisions;
    return flips ? [] : { example, index: at };
  });
  for (const [index, example] of examples.fails.entries())
    decisions =
      flipsFor(example, false, `wrong example ${index + 1} differs in it`, decisions, { ...room, rights }) ?? decisions;

  let drafted = room.draftWith(decisions);
  for (const { example, index } of apart) {
    const own = draftFrom(example);
    const what = `Right example ${index + 1} cannot be told from doing nothing, so it was not used and the task fails it.`;
    if (room.wrongs.some((home) => passes(askedBy(own), home, seed))) notes.push(note("cannot_tell_apart", { what }));
    else drafted = withAlternative(drafted, own, example, seed);
  }
  for (const [index, example] of examples.fails.entries()) {
    const what = `Wrong example ${index + 1} cannot be told from the right ones by its files, so the task passes it.`;
    if (passes(checksOf(drafted), example, seed)) notes.push(note("cannot_tell_apart", { what }));
  }
  return { decisions, drafted: { ...drafted, notes: [...drafted.notes, ...notes] } };
}
