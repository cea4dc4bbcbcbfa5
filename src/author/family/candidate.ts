import type { Parameter } from "../../bundle/variants/family-schema";
import type { Spelling } from "../../bundle/variants/spellings";
import { type Occurrence, occurrencesIn, writtenIn } from "./occurrences";

/** A value lies strictly between them. Dates count in days since 1970. */
export interface Limits {
  above: number;
  below: number;
}

/** A value of the prompt that may become a parameter. */
export interface Candidate extends Pick<Parameter, "name" | "kind" | "demonstrated"> {
  /** As the prompt has it, and how it would have another value. */
  stated: string;
  spelling: Spelling;
  /** The position of the first step that entered it. Undefined when only the seed holds it. */
  typedAt: number | undefined;
  /** The recipe's word for what the demonstration typed. */
  typed?: string | undefined;
  /** The files of the seed that hold it. Only a text has any. */
  seedFiles: string[];
  /** The recipe's values for it. */
  given?: string[] | undefined;
  /** Where the prompt keeps its sense. The recipe's values have none. */
  limits?: Limits | undefined;
}

/** A candidate with the values to try for it, the widest choice first. Each choice is a parameter's `parts`. */
export interface Ranged extends Candidate {
  choices: string[][][];
  /** The values of which a few may be kept, each of them played, where no choice holds as a whole. */
  singles: string[];
}

export interface Dropped {
  name: string;
  demonstrated: string;
  reason: string;
}

export const dropped = ({ name, stated }: Pick<Candidate, "name" | "stated">, reason: string): Dropped => ({
  name,
  demonstrated: stated,
  reason,
});

export interface Sifted<Kept> {
  kept: Kept[];
  dropped: Dropped[];
}

/** `obstacleOf` gives the reason for which a candidate is dropped. */
export function sifted<Kept extends Candidate>(
  all: readonly Kept[],
  obstacleOf: (candidate: Kept) => string | undefined,
): Sifted<Kept> {
  const obstacles = all.map(obstacleOf);
  return {
    kept: all.filter((_, at) => !obstacles[at]),
    dropped: all.flatMap((each, at) => (obstacles[at] ? dropped(each, obstacles[at]) : [])),
  };
}

/** The agent must enter it, and can learn it only from the prompt. */
export const isAsked = ({ typedAt, seedFiles }: Candidate): boolean => typedAt !== undefined && seedFiles.length === 0;

/** Where a text that the demonstration entered holds the value. */
export function enteredIn(text: string, value: Pick<Candidate, "kind" | "demonstrated" | "typed">): Occurrence[] {
  if (value.typed === undefined) return writtenIn(text, value);
  return text.includes(value.typed) ? occurrencesIn(text, value) : [];
}
