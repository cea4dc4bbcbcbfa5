import { basename, extname } from "../../host/path";
import { isMember } from "../../views/tree/deltas";
import { factsOf, pairKeyOf } from "../../views/tree/nodes";
import type { Prompt } from "../prompt/prompt";
import { FILLER, stem, wordsOf } from "../prompt/words";
import { isChoice, isSwitch, PASSING_STATE_WORDS, PASSING_SWITCH_WORDS } from "../signs";
import { liesInStatedRecord } from "./doubts";
import { type Edit, newValue } from "./edits";

// Among its settings an application records much of its own, so only what the prompt points at is the task.

export function namesPassingState(names: readonly string[], prompt: Prompt): boolean {
  // A tab's width is a preference, and which tab was open is not.
  const words = names.flatMap((name) =>
    wordsOf(name).filter((word, at, all) => word !== "tab" || at === all.length - 1),
  );
  return words.some((word) => PASSING_STATE_WORDS.has(word) && prompt.wordsShared(word).length === 0);
}

export function isPassingSwitch(name: string, prompt: Prompt): boolean {
  return wordsOf(name).some((word) => PASSING_SWITCH_WORDS.has(word) && prompt.wordsShared(word).length === 0);
}

export function isPassingState({ named, names, part }: Edit, prompt: Prompt): boolean {
  return namesPassingState(named.length > 0 ? names.slice(-1) : [basename(part.file.path), ...names], prompt);
}

/** Of the settings that share the same words with the prompt, the nearest to a plain switch with just that name. */
function bestNamed(edits: readonly Edit[]): Edit[] {
  const fit = (edit: Edit): number => {
    const others = wordsOf(edit.names.at(-1) ?? "").filter((word) => !FILLER.has(word) && !edit.named.includes(word));
    // Against a known earlier value every change is real, and a longer name says nothing against it.
    const penalty = edit.part.hasBase ? 0 : others.length / 10;
    return edit.named.length * 4 + (isSwitch(newValue(edit)) ? 2 : 0) + (isChoice(newValue(edit)) ? 1 : 0) - penalty;
  };
  const outdoes = (rival: Edit, edit: Edit): boolean =>
    fit(rival) > fit(edit) && edit.named.every((word) => rival.named.map(stem).includes(stem(word)));
  return edits.filter((edit) => !edits.some((rival) => outdoes(rival, edit)));
}

function isSetting(edit: Edit): boolean {
  if (!isMember(edit)) return edit.kind === "removed" || isChoice(newValue(edit));
  if (pairKeyOf(edit.after))
    return factsOf(edit.after ?? null, 9).some(
      ({ name, value, isText }) => (isText || /val/i.test(name)) && isChoice(value),
    );
  const { format, idleSaved } = edit.part;
  return (
    edit.kind !== "moved" &&
    (format === "xml" || format === "text") &&
    idleSaved &&
    factsOf(edit.after ?? null, 9).length < 9
  );
}

/** One value of a record, be it an attribute, a key or an element of its own. */
const isField = (edit: Edit): boolean =>
  !isMember(edit) ||
  (edit.kind !== "moved" && edit.part.hasBase && factsOf(edit.after ?? edit.before ?? null, 3).length === 1);

/** `inDocuments` are the chosen edits of documents, and `wholeFiles` the documents that were created or deleted. */
export function askedSettings(
  edits: readonly Edit[],
  inDocuments: readonly Edit[],
  wholeFiles: readonly string[],
  prompt: Prompt,
): Edit[] {
  // "Add it to the end" places something else that the prompt names.
  const isPlacedElsewhere = ({ stated }: Edit): boolean =>
    edits.some((other) => other.kind === "added" && other.stated.some((value) => stated.includes(value)));
  const isAskedMove = (edit: Edit): boolean =>
    prompt.asksFor("reordering") || (prompt.asksFor("placement") && !isPlacedElsewhere(edit));
  const trusted = edits.filter(
    (edit) => edit.doubt === undefined && !isPassingState(edit, prompt) && (edit.kind !== "moved" || isAskedMove(edit)),
  );
  // What a document or another file already accounts for is only echoed here, as a search term or a last choice.
  const fileNames = [...prompt.background.filter((name) => prompt.states(name)), ...wholeFiles].flatMap((path) => [
    ...path.split("/"),
    basename(path, extname(path)),
  ]);
  const claimed = new Set(
    [...fileNames, ...inDocuments.flatMap(({ stated }) => stated)].map((value) => value.toLowerCase()),
  );
  const claimedWords = new Set(inDocuments.flatMap(({ named }) => named));
  const isEcho = (value: string): boolean => claimed.has(value.toLowerCase());
  // Where nothing shows the application's defaults, many of them equal an ordinary word of the prompt by chance.
  const isTelling = (value: string, { named, part }: Edit): boolean =>
    named.length > 0 ||
    (!/^\d$/.test(value) && (part.hasBase || (inDocuments.length === 0 && prompt.standsOut(value))));

  const weight = (group: Edit[]): number => new Set(group.flatMap(({ stated }) => stated)).size;
  const byFile = [...Map.groupBy(trusted, ({ part }) => part.file).values()];
  const stating = byFile
    .sort((left, right) => weight(right) - weight(left))
    .flatMap((group) => {
      const own = group.filter((edit) => edit.stated.some((value) => !isEcho(value) && isTelling(value, edit)));
      for (const value of own.flatMap(({ stated }) => stated)) claimed.add(value.toLowerCase());
      return own;
    });
  const wordsNeeded = inDocuments.length === 0 || prompt.asksFor("switching") ? 1 : 2;
  const named = trusted.filter(
    (edit) =>
      edit.named.filter((word) => !claimedWords.has(word)).length >= wordsNeeded &&
      !edit.stated.some(isEcho) &&
      isSetting(edit),
  );
  // Some applications keep the user's records here: a note's status is the task when the prompt names the note.
  const inNamedRecord = trusted.filter(
    (edit) => inDocuments.length === 0 && isField(edit) && liesInStatedRecord(edit, prompt),
  );
  return [...new Set([...stating, ...bestNamed([...new Set([...stating, ...named])]), ...inNamedRecord])];
}
