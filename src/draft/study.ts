import type { Check, Freed } from "../checks/task/check-schema";
import type { IsHeld, OpenChoice } from "./choices";
import type { Note } from "./notes";

/** Checks that the seed fails, and that stand or fall with the same steps. */
export interface Requirement {
  file: string;
  checks: Check[];
  /** The indexes of the omit probes that lost it. */
  lostIn: readonly number[];
  /** What it asks, one phrase for each change. */
  words: string[];
  /** The values that it asks for, and those that they replace. */
  values: string[];
  replaced?: string[];
  isInDocument: boolean;
}

export interface Drafted {
  requirements?: Requirement[];
  guards?: Check[];
  /** These add nothing to the verdict. They tell a goal that was left undone from one that did damage. */
  scoreGuards?: Check[];
  freed?: Freed[];
  notes?: Note[];
}

/** What the runs show about one file. Studying is costly and done once; drafting from it is cheap. */
export interface Study {
  choices: OpenChoice[];
  draft(isHeld: IsHeld): Drafted;
}

export const settled = (drafted: Drafted): Study => ({ choices: [], draft: () => drafted });

export const joined = (all: readonly Drafted[]): Required<Drafted> => ({
  requirements: all.flatMap((each) => each.requirements ?? []),
  guards: all.flatMap((each) => each.guards ?? []),
  scoreGuards: all.flatMap((each) => each.scoreGuards ?? []),
  freed: all.flatMap((each) => each.freed ?? []),
  notes: all.flatMap((each) => each.notes ?? []),
});

export const indexesWhere = <Item>(items: readonly Item[], holds: (item: Item) => boolean): number[] =>
  items.flatMap((item, index) => (holds(item) ? index : []));
