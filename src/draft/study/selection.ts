import { basename } from "../../host/path";
import { textOf } from "../../views/pointer-match";
import { valueAt } from "../../views/view";
import { factsOf, isScalar } from "../nodes";
import { startsWith } from "../paths";
import type { Prompt } from "../prompt/prompt";
import { wordsOf } from "../prompt/words";
import { isChoice, isCountedName, isIdName, isSwitch, PASSING_STATE_WORDS } from "../signs";
import { isMember } from "./differences";
import type { Doubt, Edit } from "./edits";

// Which of the demonstration's changes are the task. In a document, every change is, unless there is a reason to doubt
// it. In settings, where an application records much of its own, only what the prompt points at.

const newValue = (edit: Edit): string => textOf(edit.after) ?? "";

/** A displayed number or date repeats a value that its cell holds in an attribute, and depends on the cell's format. */
function repeatsAttribute(edit: Edit, edits: readonly Edit[]): boolean {
  const attributes = [...(edit.newPath?.slice(0, -2) ?? []), "attributes"];
  if (edit.unit !== "text" || /\p{L}{4}/u.test(newValue(edit))) return false;
  return edits.some(
    (other) =>
      other.part === edit.part &&
      other.newPath &&
      startsWith(other.newPath, attributes) &&
      /^-?\d/.test(newValue(other)),
  );
}

/** A record without words that the prompt says nothing of, such as a column's width or a generated style. */
function isScaffolding(edit: Edit): boolean {
  const record = edit.after ?? edit.before;
  if (!isMember(edit) || record === undefined || isScalar(record) || edit.stated.length + edit.named.length > 0)
    return false;
  const facts = factsOf(record);
  if (facts.some(({ isText, value }) => isText && value !== "")) return false;
  if (facts.some(({ name, value, names }) => names.length === 1 && /name$/i.test(name) && isCountedName(value)))
    return true;
  if (edit.part.format !== "xml" || edit.kind === "removed") return false;
  return (
    edit.part.volatile.touches(edit.newPath ?? []) ||
    facts.every(({ name, value }) => !isIdName(name) && !/\p{L}{2}/u.test(value))
  );
}

/** A field that appears in, or leaves, a record that the prompt says nothing of: the application's default. */
function isFilledIn(edit: Edit, edits: readonly Edit[], prompt: Prompt): boolean {
  if (edit.kind === "changed" || isMember(edit) || !isScalar(edit.after ?? edit.before ?? null)) return false;
  if (edit.after === "") return true;
  if (edit.stated.length + edit.named.length > 0 || isCountedName(newValue(edit))) return false;
  const isAlike = (other: Edit): boolean =>
    other.kind === edit.kind && other.names.at(-1) === edit.names.at(-1) && other.after === edit.after;
  return !edit.part.idleSaved && (!liesInStatedRecord(edit, prompt) || edits.slice(0, 200).filter(isAlike).length > 3);
}

function inDocuments(edits: readonly Edit[], prompt: Prompt): Edit[] {
  const trusted = edits.filter((edit) => edit.doubt === undefined);
  const isAsked = trusted.some(({ stated }) => stated.length > 0);
  return trusted.filter((edit) => {
    if (edit.kind === "moved") return prompt.text === "" || prompt.asksFor("reordering") || prompt.asksFor("placement");
    return !repeatsAttribute(edit, trusted) && !(isAsked && (isScaffolding(edit) || isFilledIn(edit, trusted, prompt)));
  });
}

export function namesPassingState(names: readonly string[], prompt: Prompt): boolean {
  return names.flatMap(wordsOf).some((word) => PASSING_STATE_WORDS.has(word) && prompt.wordsShared(word).length === 0);
}

function isPassingState({ named, names, part }: Edit, prompt: Prompt): boolean {
  return namesPassingState(named.length > 0 ? names.slice(-1) : [basename(part.file.path), ...names], prompt);
}

/** Of the settings that share the same words with the prompt, the one that is most nearly a plain switch. */
function bestNamed(edits: readonly Edit[]): Edit[] {
  const fit = (edit: Edit): number =>
    edit.named.length * 4 + (isSwitch(newValue(edit)) ? 2 : 0) + (isChoice(newValue(edit)) ? 1 : 0);
  return edits.filter(
    (edit) => !edits.some((rival) => fit(rival) > fit(edit) && edit.named.every((word) => rival.named.includes(word))),
  );
}

function inSettings(
  edits: readonly Edit[],
  inDocument: readonly Edit[],
  prompt: Prompt,
  wholeFiles: readonly string[],
): Edit[] {
  const trusted = edits.filter((edit) => edit.doubt === undefined && !isPassingState(edit, prompt));
  // A value that a document or another file already holds is only echoed here, as a search term or a last choice.
  const claimed = new Set(inDocument.flatMap(({ stated }) => stated));
  const paths = [...prompt.background, ...wholeFiles].map((path) => path.toLowerCase());
  const isEcho = (value: string): boolean =>
    claimed.has(value) || paths.some((path) => `/${path}/`.includes(`/${value.toLowerCase()}/`));
  const byFile = [...Map.groupBy(trusted, ({ part }) => part.file).values()];
  const weight = (group: Edit[]): number => new Set(group.flatMap(({ stated }) => stated)).size;
  const stating = byFile
    .toSorted((left, right) => weight(right) - weight(left))
    .flatMap((group) => {
      const own = group.filter(({ stated, named }) =>
        stated.some((value) => !isEcho(value) && (named.length > 0 || !/^\d$/.test(value))),
      );
      for (const value of own.flatMap(({ stated }) => stated)) claimed.add(value);
      return own;
    });
  const isSetting = (edit: Edit): boolean =>
    isMember(edit)
      ? (edit.part.format === "xml" || edit.part.format === "text") &&
        edit.part.idleSaved &&
        factsOf(edit.after ?? null, 9).length < 9
      : edit.kind === "removed" || isChoice(newValue(edit));
  const mayBeAsked = inDocument.length === 0 || prompt.asksFor("switching");
  const named = trusted.filter(
    (edit) =>
      !edit.stated.some(isEcho) && edit.named.length > (mayBeAsked ? 0 : 1) && isSetting(edit) && edit.kind !== "moved",
  );
  // A change within a record that the prompt names, such as a note's status, in data that is kept among the settings.
  const inNamedRecord = trusted.filter(
    (edit) => inDocument.length === 0 && !isMember(edit) && liesInStatedRecord(edit, prompt),
  );
  return [...new Set([...stating, ...bestNamed([...new Set([...stating, ...named])]), ...inNamedRecord])];
}

function liesInStatedRecord({ part, newPath, otherParent = [] }: Edit, prompt: Prompt): boolean {
  const holder = newPath ? newPath.slice(0, -1) : otherParent;
  const depth = holder.findLastIndex((step) => typeof step === "number");
  const facts = depth < 0 ? [] : factsOf(valueAt(part.view, holder.slice(0, depth + 1)) ?? null, 30);
  return facts.some(({ value, names }) => names.length <= 1 && /\p{L}{3}/u.test(value) && prompt.states(value));
}

const DOUBTS_WEAKEST_FIRST: readonly (Doubt | undefined)[] = [undefined, "geometry", "id", "derived", "view"];

/** The smallest stable change: the least doubtful kind there is, switches before other values, in one part. */
function smallest(edits: readonly Edit[], prompt: Prompt): Edit[] {
  const size = (edit: Edit): number =>
    DOUBTS_WEAKEST_FIRST.indexOf(edit.doubt) * 8 +
    (edit.part.file.role === "document"
      ? 0
      : 1 + (isPassingState(edit, prompt) ? 4 : 0) + (isSwitch(newValue(edit)) ? 0 : isChoice(newValue(edit)) ? 1 : 2));
  const possible = edits.filter(
    (edit) =>
      DOUBTS_WEAKEST_FIRST.includes(edit.doubt) &&
      (edit.doubt !== "view" || isSwitch(newValue(edit)) || edit.named.length > 0),
  );
  const least = Math.min(...new Set(possible.map(size)));
  const byPart = [
    ...Map.groupBy(
      possible.filter((edit) => size(edit) === least),
      ({ part }) => part,
    ).values(),
  ];
  return byPart.sort((left, right) => left.length - right.length)[0] ?? [];
}

/** `wholeFiles` are the documents that were created, renamed or deleted, which may be all there is to the task. */
export function chooseEdits(edits: readonly Edit[], prompt: Prompt, wholeFiles: readonly string[]): Edit[] {
  const { document = [], settings = [] } = Object.groupBy(edits, ({ part }) => part.file.role);
  const documents = inDocuments(document, prompt);
  const chosen = [...documents, ...inSettings(settings, documents, prompt, wholeFiles)];
  if (chosen.length === 0) return wholeFiles.length > 0 ? [] : smallest(edits, prompt);
  const isAnswered = (clause: Prompt): boolean =>
    chosen.some(
      (edit) =>
        edit.stated.some((value) => clause.states(value)) ||
        edit.named.some((word) => clause.wordsShared(word).length > 0),
    );
  const switchIsMissing =
    chosen.length === documents.length &&
    prompt.clauses().some((clause) => clause.asksFor("switching") && !isAnswered(clause));
  const switches = settings.filter(
    (edit) => edit.doubt === undefined && isChoice(newValue(edit)) && !isPassingState(edit, prompt),
  );
  return switchIsMissing ? [...chosen, ...smallest(switches, prompt)] : chosen;
}
