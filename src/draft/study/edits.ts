import { basename, dirname } from "../../host/path";
import { numeralOf } from "../../views/numerals";
import { textOf } from "../../views/pointer-match";
import { isElement, type Path, valueAt } from "../../views/view";
import { type Fact, factsOf, isScalar, localName, namesAlong } from "../nodes";
import { startsWith } from "../paths";
import type { Prompt } from "../prompt/prompt";
import {
  holdsRandomId,
  holdsTime,
  isCountedName,
  isFormula,
  isIdName,
  isOwnId,
  isSettingsEntry,
  type Sign,
  signWords,
} from "../signs";
import { type Delta, isMember } from "./differences";
import type { PartStudy } from "./part-study";
import type { Scene } from "./runs";

/** Why a change is not taken for the task. `noise` was measured; the others are read from names and shapes. */
export type Doubt = "noise" | "id" | "derived" | Sign;

/** One change of the demonstration, with what speaks for and against its being the task. */
export interface Edit extends Delta {
  part: PartStudy;
  /** The names that lead to it, outermost first. */
  names: string[];
  /** The prompt's values that it brings, or for a removal, that it takes away. */
  stated: string[];
  /** The prompt's words that its own name holds, or for a record, the names of its fields. */
  named: string[];
  doubt: Doubt | undefined;
}

/** The first of `signs` that one of the names shows, unless the prompt uses that very word. */
export function signAmong(names: readonly string[], signs: readonly Sign[], prompt: Prompt): Sign | undefined {
  const shows = (name: string, sign: Sign): boolean => {
    const words = signWords(name, sign);
    return words.length > 0 && !words.some((word) => prompt.wordsShared(word).length > 0);
  };
  return signs.find((sign) => names.some((name) => shows(name, sign)));
}

/** The names that a part adds to everything in it. A document's own file name is the user's, and says nothing. */
export function partNames({ entry, file }: PartStudy): string[] {
  return [...(file.role === "settings" ? [basename(dirname(file.path)), basename(file.path)] : []), entry];
}

/** The prompt's values in a field. Ids and coordinates equal a stated number only by chance. */
export function statedInFact({ name, value }: Pick<Fact, "name" | "value">, prompt: Prompt): string[] {
  const byChance = isIdName(name) || signAmong([name], ["geometry"], prompt);
  return byChance && numeralOf(value) !== undefined && prompt.wordsShared(name).length === 0
    ? []
    : prompt.statedIn(value);
}

const isPairKey = ({ name }: Pick<Fact, "name">): boolean => /^(?:\w+:)?(?:name|key|path)$/.test(name);

/** Whether a formula that the demonstration left alone stands in the same cell, so that the value is its result. */
function isResultOfFormula({ part, newPath = [] }: Pick<Edit, "part" | "newPath">): boolean {
  const cells = [2, 4].map((up) => newPath.slice(0, -up));
  return cells.some((path) => {
    const cell = valueAt(part.view, path);
    if (!isElement(cell) || cell.children.length > 3) return false;
    const formula = factsOf(cell).find(
      ({ name, value, names }) => names.length === 1 && (isFormula(value) || /^(?:f|formula)$/.test(localName(name))),
    );
    const formulaPath: Path = [...path, ...(formula?.path ?? [])];
    return formula && !part.deltas.some(({ newPath: other }) => other && startsWith(other, formulaPath));
  });
}

function doubtAbout(edit: Omit<Edit, "doubt">, prompt: Prompt): Doubt | undefined {
  const { part, names, stated, named, newPath, oldPath, kind } = edit;
  const [before = "", after = ""] = [textOf(edit.before), textOf(edit.after)];
  const [name = "", isValue] = [names.at(-1), !isMember(edit) || isScalar(edit.after)];
  const allNames = [...partNames(part), ...names];
  // A setting that the prompt names is the task even when it is filed under "window".
  const isNamedSetting = part.file.role === "settings" && isValue && named.length > 0;
  const passing = signAmong(isNamedSetting ? [name] : allNames, ["view", "history"], prompt);
  if (passing) return passing;
  const inner = isValue ? [] : factsOf(edit.after ?? edit.before ?? null, 6);
  if (
    part.file.role === "settings" &&
    signAmong(
      inner.flatMap((fact) => (isPairKey(fact) ? [fact.value] : [])),
      ["history"],
      prompt,
    )
  )
    return "history";
  if (isSettingsEntry(part.entry) && named.length === 0) return "view";
  if (inner.length === 1 && stated.length === 0 && holdsTime(after) && after.length < 40) return "time";
  if (signAmong([name], ["time"], prompt) && !(stated.length > 0 && holdsTime(after))) return "time";
  const isTelling = stated.some((value) => !/^\d\d?$/.test(value)) || (stated.length > 0 && named.length > 0);
  const isNoise = (newPath && part.volatile.covers(newPath)) || (oldPath && part.restless.covers(oldPath));
  if (isNoise && !isTelling && part.format !== "text") return "noise";
  if (
    signAmong(allNames.slice(0, -1), ["upkeep"], prompt) &&
    !(isMember(edit) && stated.length + named.length > 0 && part.file.role === "document" && part.format === "xml")
  ) {
    return "upkeep";
  }
  if (stated.length > 0 || kind === "moved" || part.format === "text") return undefined;
  if (signAmong([part.entry], ["about"], prompt)) return "about";
  if (isValue && isResultOfFormula(edit)) return "derived";
  if (isValue && (isOwnId(name) || (isCountedName(before) && isCountedName(after) && !edit.unit && !/^#/.test(after))))
    return "id";
  if (isValue && (holdsTime(after) || holdsRandomId(after)) && part.replays.length === 0 && named.length === 0)
    return "time";
  return signAmong([name], prompt.asksFor("geometry") || isMember(edit) ? ["upkeep"] : ["upkeep", "geometry"], prompt);
}

/** What lies between the words that two texts start and end with alike. */
function insertedWords(before: string, after: string): string {
  const [old, words] = [before.split(/\s+/), after.split(/\s+/)];
  while (words.length > 0 && words[0] === old[0]) for (const list of [old, words]) list.shift();
  while (words.length > 0 && words.at(-1) === old.at(-1)) for (const list of [old, words]) list.pop();
  return words.join(" ").replace(/[.,;:!?]$/, "");
}

function editOf(delta: Delta, part: PartStudy, { prompt }: Scene): Edit {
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
  return { ...edit, doubt: doubtAbout(edit, prompt) };
}

export const editsOf = (part: PartStudy, scene: Scene): Edit[] =>
  part.deltas.map((delta) => editOf(delta, part, scene));

export const newValue = (edit: Edit): string => textOf(edit.after) ?? "";

/** Whether the nearest record around an edit is one that the prompt names. */
export function liesInStatedRecord({ part, newPath, otherParent = [] }: Edit, prompt: Prompt): boolean {
  const holder = newPath ? newPath.slice(0, -1) : otherParent;
  const depth = holder.findLastIndex((step) => typeof step === "number");
  const facts = depth < 0 ? [] : factsOf(valueAt(part.view, holder.slice(0, depth + 1)) ?? null, 30);
  return facts.some(({ value, names }) => names.length <= 1 && /\p{L}{3}/u.test(value) && prompt.states(value));
}
