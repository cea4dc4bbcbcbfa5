import { type AccessibleApplication, type ObjectRef, unlessRefused } from "./application";

/** A field's whole text, with the selection (or the caret, when they are equal) in the field's own offsets. */
export interface FieldState {
  text: string;
  start: number;
  end: number;
  /** Qt and LibreOffice count UTF-16 units where the others count characters. */
  countsUnits: boolean;
}

const MAX_FIELD_CHARACTERS = 4_000_000;

export async function readField(application: AccessibleApplication, ref: ObjectRef): Promise<FieldState | undefined> {
  try {
    const [count, caret, selections] = await Promise.all([
      application.get<number>(ref, "Text", "CharacterCount"),
      application.get<number>(ref, "Text", "CaretOffset"),
      application.call<number>(ref, "Text", "GetNSelections"),
    ]);
    if (count > MAX_FIELD_CHARACTERS) return undefined;
    const [text, [from = caret, to = caret]] = await Promise.all([
      count > 0 ? application.call<string>(ref, "Text", "GetText", "ii", 0, count) : "",
      selections > 0 ? application.call<number[]>(ref, "Text", "GetSelection", "i", 0) : [],
    ]);
    const countsUnits = application.toolkit === "qt" || text.length === count;
    return { text, start: Math.max(0, Math.min(from, to)), end: Math.max(0, from, to), countsUnits };
  } catch (error) {
    return unlessRefused(error);
  }
}

/** Stands in a page's text for an element within it. */
const EMBEDDED = "\ufffc";
const MAX_EMBEDDING = 32;

/** The text of a page's editor, which keeps its lines in paragraphs of their own. */
export async function readPageText(
  application: AccessibleApplication,
  ref: ObjectRef,
  depth = 0,
): Promise<string | undefined> {
  const text = (await readField(application, ref))?.text;
  if (!text?.includes(EMBEDDED) || depth > MAX_EMBEDDING) return text;
  const [first = "", ...following] = text.split(EMBEDDED);
  const inner = following.map(async (after, index) => {
    const link = await application.call<ObjectRef>(ref, "Hypertext", "GetLink", "i", index);
    const child = await application.call<ObjectRef>(link, "Hyperlink", "GetObject", "i", 0);
    const [own = EMBEDDED, { display = "inline" }] = await Promise.all([
      readPageText(application, child, depth + 1),
      application.attributes(child),
    ]);
    return { own, after, isBlock: !display.startsWith("inline") };
  });
  const parts = await Promise.all(inner).catch(unlessRefused);
  if (!parts) return undefined;
  const lines = first === "" ? [] : [first];
  let isOpen = first !== "";
  const add = (piece: string, isBlock: boolean): void => {
    // A break at the end of a block only keeps it from collapsing.
    if (isBlock) lines.push(piece.replace(/\n$/, ""));
    else lines.push((isOpen ? lines.pop() : "") + piece);
    isOpen = !isBlock;
  };
  for (const { own, after, isBlock } of parts) {
    add(own, isBlock);
    if (after !== "") add(after, false);
  }
  return lines.join("\n");
}

function textAfterTyping({ text, start, end, countsUnits }: FieldState, typed: string): string {
  if (countsUnits) return text.slice(0, start) + typed + text.slice(end);
  const characters = [...text];
  return characters.slice(0, start).join("") + typed + characters.slice(end).join("");
}

/** Whether `typed` has replaced the selection that the field had, and nothing else has changed. */
export function showsTyped(
  application: AccessibleApplication,
  before: FieldState,
  after: FieldState,
  typed: string,
): boolean {
  if (after.text === textAfterTyping(before, typed)) return after.text !== before.text || after.start === after.end;
  // Chromium misreports a selection in text with characters outside the basic plane. The new caret tells where it was.
  if (application.toolkit !== "browser" || before.countsUnits || after.text === before.text) return false;
  const start = after.end - [...typed].length;
  const end = [...before.text].length - ([...after.text].length - after.end);
  return start >= 0 && end >= start && after.text === textAfterTyping({ ...before, start, end }, typed);
}

/** Replaces the selection and leaves the caret after the new text. False when the field was left as it was. */
export async function insertAtCaret(
  application: AccessibleApplication,
  ref: ObjectRef,
  text: string,
): Promise<boolean> {
  const before = await readField(application, ref);
  if (!before) return false;
  const { start, end } = before;
  const length = application.toolkit === "qt" ? text.length : Buffer.byteLength(text);
  const edit = (member: string, signature: string, ...body: unknown[]) =>
    application.call<boolean>(ref, "EditableText", member, signature, ...body).catch(unlessRefused);
  const count = () => application.get<number>(ref, "Text", "CharacterCount");
  if (end > start) await edit("DeleteText", "ii", start, end);
  const countBefore = await count();
  await edit("InsertText", "isi", start, text, length);
  const added = (await count()) - countBefore;
  if (added > 0) await application.call(ref, "Text", "SetCaretOffset", "i", start + added).catch(unlessRefused);
  return added > 0;
}

/** What a page's number field shows. Chromium at times goes on giving an earlier text through the field's own interface. */
export async function readPageNumber(application: AccessibleApplication, ref: ObjectRef): Promise<string | undefined> {
  const { valuetext, tag, "text-input-type": type } = await application.attributes(ref);
  if (tag === undefined) return undefined;
  return type === "number" ? (valuetext ?? "") : (await readField(application, ref))?.text;
}
