import { basename, dirname } from "../../host/path";
import { textOf } from "../../views/pointer/match";
import { type Delta, isMember } from "../../views/tree/deltas";
import { factsOf, isFormulaFact, isPairKey, isScalar } from "../../views/tree/nodes";
import { startsWith } from "../../views/tree/paths";
import { holdsRandomId } from "../../views/tree/values";
import { isElement, valueAt } from "../../views/view";
import type { Prompt } from "../prompt/prompt";
import {
  holdsOtherDays,
  holdsTime,
  isCountedName,
  isIdCounter,
  isMeasure,
  isOption,
  isOwnId,
  isSettingsEntry,
  type Sign,
  signAmong,
} from "../signs";
import type { PartStudy } from "./part-study";
import type { Scene } from "./runs";

/** Why a change is not taken for the task. `noise` was measured; the others are read from names and shapes. */
export type Doubt = "noise" | "id" | "date" | "derived" | Sign;

/** One change of the demonstration, before it is judged. */
export interface Change extends Delta {
  part: PartStudy;
  /** The names that lead to it, outermost first. */
  names: string[];
  /** The prompt's values that it brings, or for a removal, that it takes away. */
  stated: string[];
  /** The prompt's words that its own name holds, or for a record, the names of its fields. */
  named: string[];
}

const isValue = (change: Change): boolean => !isMember(change) || isScalar(change.after);

/** Outermost first. A document's own file name is the user's, and says nothing. */
function namesAbove({ part: { entry, file }, names }: Change): string[] {
  return [
    ...(file.role === "settings" ? [basename(dirname(file.path)), basename(file.path)] : []),
    entry,
    ...names.slice(0, -1),
  ];
}

/** Whether a formula that the demonstration left alone stands in the same cell, so that the value is its result. */
function isResultOfFormula({ part, newPath = [] }: Change): boolean {
  return [2, 4].some((up) => {
    const path = newPath.slice(0, -up);
    const cell = valueAt(part.view, path);
    const formula =
      isElement(cell) &&
      cell.children.length <= 3 &&
      factsOf(cell).find((fact) => fact.names.length === 1 && isFormulaFact(fact));
    return (
      formula && !part.deltas.some((delta) => delta.newPath && startsWith(delta.newPath, [...path, ...formula.path]))
    );
  });
}

/** A record that the prompt names gets a time where it had none, as a task does when it is done. */
export function isFirstStamp(change: Change, prompt: Prompt): boolean {
  const { kind, before, after, part, oldPath = [] } = change;
  return (
    kind === "changed" &&
    (before === null || before === "") &&
    holdsTime(textOf(after) ?? "") &&
    change.stated.length === 0 &&
    !part.restless.covers(oldPath) &&
    /done|complet|finish|clos|delet|trash|archiv|paid|read|return|sent/i.test(change.names.at(-1) ?? "") &&
    liesInStatedRecord(change, prompt)
  );
}

/** Where the change lies, or what other runs did there, rules it out even if it holds a value of the prompt's. */
function doubtFromPlace(change: Change, prompt: Prompt): Doubt | undefined {
  const { part, names, stated, named, newPath, oldPath } = change;
  const [own, isSetting] = [names.slice(-1), part.file.role === "settings"];
  // A setting that the prompt names is the task even when it is filed under "window".
  const above = isSetting && isValue(change) && named.length > 0 ? [] : namesAbove(change);
  const inside =
    isSetting && !isValue(change) ? factsOf(change.after ?? change.before ?? null, 6).filter(isPairKey) : [];
  const passing =
    signAmong([...above, ...own], ["view", "history"], prompt) ??
    signAmong(
      inside.map(({ value }) => value),
      ["history"],
      prompt,
    );
  if (passing) return passing;
  if (isSettingsEntry(part.entry) && named.length === 0) return "view";
  if (signAmong(own, ["time"], prompt) && !(stated.length > 0 && holdsTime(textOf(change.after) ?? ""))) return "time";

  if (isFirstStamp(change, prompt)) return undefined;
  const isNoise = (newPath && part.volatile.covers(newPath)) || (oldPath && part.restless.covers(oldPath));
  const isTelling = stated.some((value) => !/^\d\d?$/.test(value) || named.length > 0);
  if (isNoise && !isTelling && part.format !== "text") return "noise";
  // A style that the application generates is upkeep, unless it is the formatting that was asked for.
  const isAskedStyle =
    !isSetting &&
    part.format === "xml" &&
    isMember(change) &&
    stated.length + named.length > 0 &&
    prompt.asksFor("formatting");
  return isAskedStyle ? undefined : signAmong(namesAbove(change), ["upkeep"], prompt);
}

/** What a change looks like, for one that holds nothing of the prompt's. */
function doubtFromShape(change: Change, { prompt, at }: Scene): Doubt | undefined {
  const { part, names, named, unit } = change;
  const [own, values] = [names.slice(-1), [change.before, change.after].flatMap((side) => textOf(side) ?? [])];
  const after = textOf(change.after) ?? "";
  if (signAmong([part.entry], ["about"], prompt)) return "about";
  const isOneValue = isValue(change) || (factsOf(change.after ?? null, 2).length === 1 && after.length < 40);
  if (isOneValue && holdsTime(after) && !holdsOtherDays(after, at) && part.replays.length === 0 && named.length === 0)
    return "date";
  if (!isValue(change)) return signAmong(own, ["upkeep"], prompt);
  if (isResultOfFormula(change)) return "derived";
  const isRenamed =
    !unit &&
    values.length > 0 &&
    values.every((value) => isCountedName(value) && !value.startsWith("#")) &&
    (values.length > 1 || !prompt.asksFor("formatting"));
  if (
    own.some(isOwnId) ||
    own.some(isIdCounter) ||
    isRenamed ||
    (holdsRandomId(after) && part.replays.length === 0 && change.kind === "added")
  )
    return "id";
  const isPreference = part.file.role === "settings" && values.length > 0 && values.every(isOption);
  return signAmong(own, prompt.asksFor("geometry") || isPreference ? ["upkeep"] : ["upkeep", "geometry"], prompt);
}

/** A resolved part has no view state, ids or counters. What is not the task there follows from it. */
function doubtInResolved(change: Change, prompt: Prompt): Doubt | undefined {
  const { part, names, stated, named, newPath, oldPath } = change;
  const result = change.unit === "text" ? [...(newPath ?? []), "children", 0] : names.at(-1) === "value" && newPath;
  if (result && isResultOfFormula({ ...change, newPath: result })) return "derived";
  if (stated.length + named.length > 0 || !isValue(change) || change.unit) return undefined;
  if ((newPath && part.volatile.covers(newPath)) || (oldPath && part.restless.covers(oldPath))) return "noise";
  return prompt.asksFor("geometry") || !isMeasure(names.at(-1) ?? "") ? undefined : "geometry";
}

export function doubtAbout(change: Change, scene: Scene): Doubt | undefined {
  const { prompt } = scene;
  if (change.part.isResolved) return doubtInResolved(change, prompt);
  const { stated, kind, part } = change;
  // Where a package describes itself, a small number equals one of the prompt's by chance.
  const isTelling = signAmong([part.entry], ["about"], prompt)
    ? stated.some((value) => !/^\d\d?$/.test(value))
    : stated.length > 0 || kind === "moved";
  const speaksForItself = isTelling || isFirstStamp(change, prompt) || part.format === "text";
  return doubtFromPlace(change, prompt) ?? (speaksForItself ? undefined : doubtFromShape(change, scene));
}

/** Whether the nearest record around an edit is one that the prompt names. */
export function liesInStatedRecord({ part, newPath, otherParent = [] }: Change, prompt: Prompt): boolean {
  const holder = newPath ? newPath.slice(0, -1) : otherParent;
  const depth = holder.findLastIndex((step) => typeof step === "number");
  const facts = depth < 0 ? [] : factsOf(valueAt(part.view, holder.slice(0, depth + 1)) ?? null, 30);
  return facts.some(({ value, names }) => names.length <= 1 && /\p{L}{3}/u.test(value) && prompt.states(value));
}
