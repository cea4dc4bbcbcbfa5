import type { Mentions, Reach } from "./mentions";

// What the name of a key, an element or a column says about the record that it is in.

/** Such a field says which file its record is about, so the other fields describe that file. */
export const LOCATOR =
  /^(?:\w+:)?(?:(?:file|full|local|doc|document|fs)?[_-]?(?:path|ur[il]|name)|file|location|href|src|resource|value|string|key|id)$/i;
/** Below such a name, each child is one remembered document. */
export const HISTORY = /recent|histor|mru|pick.?list|last.?(?:open|file|doc)|open(?:ed)?.?(?:files|doc)|\btabs\b/i;
const HOLDS_FILE = /recent|histor|mru|last|session|open|file|doc|path|dir|folder|project|location/i;

/** Tells the records that name a document, and remembers their text. */
export class Judge {
  readonly dropped: string[] = [];

  constructor(
    readonly mentions: Mentions,
    private readonly reach: Reach,
  ) {}

  /** `label` is the names above the text, such as its file's, group's and key's. */
  names(text: string, label = ""): boolean {
    return this.mentions.any(text, this.reach === "text" && HOLDS_FILE.test(label) ? "label" : this.reach);
  }
}
