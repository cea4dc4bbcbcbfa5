import { numeralOf } from "../../views/numerals";
import { textOf } from "../../views/pointer/match";
import type { Delta } from "../../views/tree/deltas";
import { isRespelled } from "../../views/tree/deltas";
import { type Fact, factsOf, isPairKey, isScalar, namesAlong } from "../../views/tree/nodes";
import { valueAt } from "../../views/view";
import type { Prompt } from "../prompt/prompt";
import { isIdName, signAmong } from "../signs";
import { type Change, type Doubt, doubtAbout } from "./doubts";
import type { PartStudy } from "./part-study";
import type { Scene } from "./runs";

/** One change of the demonstration, with what speaks for and against its being the task. */
export interface Edit extends Change {
  doubt: Doubt | undefined;
}

/** The prompt's values in a field. Ids and coordinates equal a stated number only by chance. */
export function statedInFact({ name, value }: Pick<Fact, "name" | "value">, prompt: Prompt): string[] {
  const byChance = isIdName(name) || signAmong([name], ["geometry"], prompt);
  return byChance && numeralOf(value) !== undefined && prompt.wordsShared(name).length === 0
    ? []
    : prompt.statedIn(value);
}

/** What lies between the words that two texts start and end with alike. */
function insertedWords(before: string, after: string): string {
  const [old, words] = [before.split(/\s+/), after.split(/\s+/)];
  while (words.length > 0 && words[0] === old[0]) for (const list of [old, words]) list.shift();
  while (words.length > 0 && words.at(-1) === old.at(-1)) for (const list of [old, words]) list.pop();
  return words.join(" ").replace(/[.,;:!?]$/, "");
}

function editOf(delta: Delta, part: PartStudy, scene: Scene): Edit {
  const { prompt } = scene;
  const { kind, newPath, oldPath = [] } = delta;
  const names = newPath ? namesAlong(part.format, part.view, newPath) : namesAlong(part.format, part.base, oldPath);
  const subject =
    kind === "moved" ? valueAt(part.view, newPath ?? []) : kind === "removed" ? delta.before : delta.after;
  const facts = isScalar(subject)
    ? [{ name: names.at(-1) ?? "", value: textOf(subject) ?? "" }]
    : factsOf(subject ?? null);
  const held = kind === "changed" && delta.unit !== "runs" ? prompt.statedIn(textOf(delta.before) ?? "") : [];
  const typed =
    kind === "changed" && isScalar(subject)
      ? prompt.states(insertedWords(textOf(delta.before) ?? "", textOf(subject) ?? ""))
      : undefined;
  const found = facts.flatMap((fact) => statedInFact(fact, prompt)).filter((value) => !held.includes(value));
  // Records may be kept under their names, as keys or as groups.
  const key = kind === "changed" || isScalar(subject) ? undefined : prompt.states(names.at(-1) ?? "");
  if (key && prompt.standsOut(key)) found.push(key);
  const stated = found.length === 0 && typed && /\p{L}/u.test(typed) ? [typed] : found;
  // A value's meaning is often in the name one step up: <zoom value="2"/>, or <item name="ShowGrid">true</item>.
  const ownNames = [
    ...names.slice(/^(?:\w+:)?val(?:ue)?$/i.test(names.at(-1) ?? "") ? -2 : -1),
    ...(isScalar(subject) ? [] : facts.flatMap(({ name, value }) => (isPairKey({ name }) ? [name, value] : [name]))),
  ];
  const edit = {
    ...delta,
    part,
    names,
    stated: [...new Set(stated)],
    named: [...new Set(ownNames.flatMap((name) => prompt.wordsShared(name)))],
  };
  return { ...edit, doubt: doubtAbout(edit, scene) };
}

/** Beside other changes, a number that only gained or lost zeros is the application's doing, unless the prompt spells it. */
export function editsOf(part: PartStudy, scene: Scene): Edit[] {
  const spelled = new Set<unknown>(scene.prompt.text.match(/-?\d+(?:\.\d+)?/g));
  const meant = part.deltas.filter(
    (delta) => !isRespelled(delta, part.numerals) || spelled.has(delta.before) || spelled.has(delta.after),
  );
  return (meant.length > 0 ? meant : part.deltas).map((delta) => editOf(delta, part, scene));
}

export const newValue = (edit: Edit): string => textOf(edit.after) ?? "";
