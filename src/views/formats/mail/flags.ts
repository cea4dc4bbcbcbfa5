export type Flags = { seen: boolean; answered: boolean; flagged: boolean; forwarded: boolean; draft: boolean };
type Mark = keyof Flags | "deleted";

/** Where a mail program keeps each mark: as a bit of a hexadecimal header, or as a letter. */
const BITS: Readonly<Record<string, Partial<Record<Mark, number>>>> = {
  "x-mozilla-status": { seen: 0x1, answered: 0x2, flagged: 0x4, deleted: 0x8, forwarded: 0x1000 },
  "x-mozilla-status2": { deleted: 0x200000 },
  "x-evolution": { answered: 0x1, deleted: 0x2, draft: 0x4, flagged: 0x8, seen: 0x10 },
};
const LETTERS: Readonly<Record<string, Partial<Record<Mark, string>>>> = {
  status: { seen: "R" },
  "x-status": { answered: "A", flagged: "F", draft: "T", deleted: "D" },
};
const MAILDIR_LETTERS: Record<Mark, string> = {
  seen: "S",
  answered: "R",
  flagged: "F",
  forwarded: "P",
  draft: "D",
  deleted: "T",
};
const EVOLUTION_JUNK = 0x80;
const TAG_HEADERS = ["x-mozilla-keys", "x-keywords"];

/** The headers that `marksOf` turns into flags and tags. */
export const MARK_HEADERS = [...Object.keys(BITS), ...Object.keys(LETTERS), ...TAG_HEADERS];

/** What the user has done with a message. `header` gives a header's first value, or an empty text. */
export function marksOf(header: (name: string) => string, fileName: string) {
  const maildirLetters = /[:!;]2,([A-Za-z]*)$/.exec(fileName)?.[1];
  const bitsIn = (name: string): number => Number.parseInt(header(name).replace(/^\w+-|;.*/g, ""), 16);
  const hasInHeaders = (mark: Mark): boolean =>
    Object.entries(BITS).some(([name, bits]) => (bitsIn(name) & (bits[mark] ?? 0)) !== 0) ||
    Object.entries(LETTERS).some(([name, letters]) => header(name).includes(letters[mark] ?? "\n"));
  // A message that came from an mbox keeps its old headers in a Maildir, where only the name is kept up to date.
  const has = (mark: Mark): boolean => maildirLetters?.includes(MAILDIR_LETTERS[mark]) ?? hasInHeaders(mark);
  const flags: Flags = {
    seen: has("seen"),
    answered: has("answered"),
    flagged: has("flagged"),
    forwarded: has("forwarded"),
    draft: has("draft"),
  };
  const tags = [
    ...TAG_HEADERS.flatMap((name) => header(name).match(/[^\s,]+/g) ?? []),
    ...(maildirLetters?.match(/[a-z]/g) ?? []),
    ...(bitsIn("x-evolution") & EVOLUTION_JUNK ? ["junk"] : []),
  ];
  return { flags, tags: [...new Set(tags)].sort(), isDeleted: has("deleted") };
}
