import type { Held } from "../checks/task/check-schema";
import { refusal } from "../core/errors";
import { nearestName } from "../core/nearest-name";
import { sha256 } from "../core/sha256";
import { basename } from "../host/path";

/** A decision that the evidence left open. docs/drafting.md explains the fields. */
export interface Choice {
  id: string;
  kind: string;
  description: string;
  held: boolean;
  because: string;
  statement: string;
}

export const CHOICE_KINDS = [
  "position",
  "order",
  "geometry",
  "value",
  "detail",
  "setting",
  "other_settings",
  "formula",
  "id",
  "stamp",
  "upkeep",
  "view",
  "layout",
  "remembered",
  "rewriting",
  "file",
] as const;

export type ChoiceKind = (typeof CHOICE_KINDS)[number];

export interface OpenChoice extends Choice {
  kind: ChoiceKind;
  /** For a change that a prior frees: what tells whether it is the task after all. */
  change?: {
    values: readonly string[];
    /** The omit probes in which it did not come about. */
    undoneIn: readonly number[];
    /** Whether a person could have meant it, as with a switch and unlike a window's size. */
    mayBeMeant: boolean;
  };
  /** For a choice that is held by default: what freeing it leaves open. */
  opens?: () => Pick<Held, "file" | "as" | "places">;
}

export type IsHeld = (choice: OpenChoice) => boolean;

export const slugOf = (file: string): string =>
  basename(file.replace(/\/user$/, ""))
    .toLowerCase()
    .replace(/[^\p{L}\d]+/gu, "-")
    .replace(/^-|-$/g, "") || "file";

/** `place` must hold nothing that another run of the demonstration would write differently. */
export const choiceId = (file: string, kind: ChoiceKind, place: string): string =>
  `${slugOf(file).slice(0, 24)}-${kind.replace("_", "-")}-${sha256(`${file}\0${place}`).slice(0, 6)}`;

/** The author's word on each choice that it names. An id counts before a kind, and holding before freeing. */
export function flipsOf<Each extends Choice>(choices: Each[], free: readonly string[], hold: readonly string[]) {
  const known = [...choices.map(({ id }) => id), ...CHOICE_KINDS.map((kind) => `kind:${kind}`)];
  const remedy = "Draft without it to see the choices, and name one by its id or as kind:KIND.";
  for (const name of [...free, ...hold]) {
    if (!known.includes(name)) {
      const nearest = nearestName(name, known);
      const hint = nearest ? ` Did you mean "${nearest}"?` : "";
      throw refusal("choice_unknown", `The draft has no choice "${name}".${hint}`, remedy);
    }
    if (free.includes(name) && hold.includes(name))
      throw refusal("choice_conflict", `"${name}" cannot be both free and held.`, "Name it only once.");
  }
  const said = (name: string): boolean | undefined => hold.includes(name) || (free.includes(name) ? false : undefined);
  return choices.flatMap((choice) => {
    const held = said(choice.id) ?? said(`kind:${choice.kind}`);
    return held === undefined ? [] : [[choice, { held, because: "the author chose so" }] as const];
  });
}
