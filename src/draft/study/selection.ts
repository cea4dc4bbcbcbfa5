import { isMember } from "../../views/tree/deltas";
import { factsOf, isScalar } from "../../views/tree/nodes";
import { startsWith } from "../../views/tree/paths";
import type { Prompt } from "../prompt/prompt";
import { isChoice, isCountedName, isIdName, isPlainValue, isSwitch } from "../signs";
import { askedSettings, isPassingState, isPassingSwitch } from "./asked-settings";
import { comesAlong } from "./comes-along";
import { type Doubt, liesInStatedRecord } from "./doubts";
import { type Edit, newValue } from "./edits";
import type { PartStudy } from "./part-study";

// Which of the demonstration's changes are the task. In a document, every change is, unless there is a reason to doubt
// it.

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
function isScaffolding(edit: Edit, prompt: Prompt): boolean {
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
    (!edit.part.idleSaved && !facts.some(({ name }) => isIdName(name)) && !liesInStatedRecord(edit, prompt)) ||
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
  // With no idle save to show how an archive is rewritten, only the entries that the prompt reaches count.
  const reached = new Set(
    trusted.filter(({ stated, named }) => stated.length + named.length > 0).map(({ part }) => part),
  );
  const isRewriting = ({ part }: Edit): boolean =>
    part.entry !== "" && !part.idleSaved && !reached.has(part) && !part.deltas.some(({ unit }) => unit);
  const resolved = new Set(trusted.filter(({ part }) => part.isResolved).map(({ part }) => part.file));
  const answered = new Set(trusted.flatMap(({ part, stated }) => (part.isResolved ? stated : [])));
  const isIncidental = comesAlong(trusted, prompt);
  return trusted.filter((edit) => {
    if (edit.part.isResolved) return !isIncidental(edit);
    // Beside a change to the document itself, the other entries only keep up with it.
    if (resolved.has(edit.part.file) && !edit.stated.some((value) => prompt.standsOut(value) && !answered.has(value)))
      return false;
    if (edit.kind === "moved") {
      const isPlaced = prompt.asksFor("placement") && (edit.stated.length > 0 || !isAsked);
      return prompt.text === "" || prompt.asksFor("reordering") || isPlaced;
    }
    return (
      !repeatsAttribute(edit, trusted) &&
      !(isAsked && (isRewriting(edit) || isScaffolding(edit, prompt) || isFilledIn(edit, trusted, prompt)))
    );
  });
}

const MOST_KEYS_OF_A_SPARSE_FILE = 6;
const DOUBTS_WEAKEST_FIRST: readonly (Doubt | undefined)[] = [undefined, "geometry", "date", "id", "derived", "view"];

/** The smallest stable change: the least doubtful kind there is, switches before other values, in one part. */
function smallest(edits: readonly Edit[], prompt: Prompt): Edit[] {
  const size = (edit: Edit): number =>
    DOUBTS_WEAKEST_FIRST.indexOf(edit.doubt) * 8 +
    // In a file that is new as a whole, nothing shows that a value was changed at all.
    (edit.part.hasBase ? 0 : 0.5) +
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

/** A file that holds only what has been set. */
const isSparse = ({ format, deltas }: PartStudy): boolean =>
  format === "dconf" || deltas.length <= MOST_KEYS_OF_A_SPARSE_FILE;

/** `wholeFiles` are the documents that were created, renamed or deleted, which may be all there is to the task. */
export function chooseEdits(edits: readonly Edit[], prompt: Prompt, wholeFiles: readonly string[]): Edit[] {
  const { document = [], settings = [] } = Object.groupBy(edits, ({ part }) => part.file.role);
  const documents = inDocuments(document, prompt);
  const chosen = [...documents, ...askedSettings(settings, documents, wholeFiles, prompt)];
  if (chosen.length === 0) return wholeFiles.length > 0 ? [] : smallest(edits, prompt);
  const isAnswered = (clause: Prompt): boolean =>
    chosen.some(
      (edit) =>
        edit.stated.some((value) => clause.states(value)) ||
        edit.named.some((word) => clause.wordsShared(word).length > 0),
    );
  const requests = prompt.requests();
  const open = requests.filter((clause) => !isAnswered(clause));
  // Two requests may share a word, but one setting does not answer both.
  const unanswered =
    open.length === 0 && chosen.every((edit) => edit.part.file.role === "settings" && !isMember(edit))
      ? requests.slice(chosen.length)
      : open;
  const others = settings.filter((edit) => !chosen.includes(edit));
  return [...chosen, ...answersInOtherWords(unanswered, others, chosen, prompt)];
}

/** A preference that the demonstration and its replay changed from a known value, and that an idle run left alone. */
function isMeasuredPreference(edit: Edit, prompt: Prompt): boolean {
  const [value, name] = [newValue(edit), edit.names.at(-1) ?? ""];
  if (edit.kind !== "changed" || edit.part.replays.length === 0 || !isPlainValue(value)) return false;
  if (isPassingState(edit, prompt)) return false;
  return (
    edit.doubt === undefined ||
    (edit.doubt === "view" && /^\D+$/.test(value) && isSwitch(value) && !isPassingSwitch(name, prompt))
  );
}

/** A request need not use the words of its setting. A few that changed beside what was chosen are taken to answer it. */
function answersInOtherWords(
  requests: Prompt[],
  settings: readonly Edit[],
  chosen: readonly Edit[],
  prompt: Prompt,
): Edit[] {
  const switches = settings.filter(
    (edit) => edit.doubt === undefined && isChoice(newValue(edit)) && !isPassingState(edit, prompt),
  );
  const beside = switches.filter(
    ({ part, kind }) =>
      chosen.some((edit) => edit.part === part) && (kind === "changed" || part.idleSaved || isSparse(part)),
  );
  const measured = [...new Set([...beside, ...settings.filter((edit) => isMeasuredPreference(edit, prompt))])];
  const few = [measured, beside].find(({ length }) => length > 0 && length <= requests.length);
  if (few || chosen.some(({ part }) => part.file.role === "settings")) return few ?? [];
  const missing = requests.some((request) => request.asksFor("switching")) ? smallest(switches, prompt) : [];
  // Many at once are the application's own doing.
  return missing.length <= MOST_KEYS_OF_A_SPARSE_FILE ? missing : [];
}
