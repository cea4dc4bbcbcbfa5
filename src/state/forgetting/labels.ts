import type { Mentions, Reach } from "./mentions";

// What the name of a key, an element or a column says about the record that it is in.

/** Such a field says which file its record is about, so the other fields describe that file. */
export const LOCATOR =
  /^(?:\w+:)?(?:(?:file|full|local|doc|document|fs)?[_-]?(?:path|ur[il]|name)|file|location|href|src|resource|value|string|key|id)$/i;
/** Below such a name, each child is one remembered document. */
export const HISTORY = /recent|histor|mru|pick.?list|last.?(?:open|file|doc)|open(?:ed)?.?(?:files|doc)|\btabs\b/i;
/** Below such a name, even a bare file name is a document that was once open. */
const LISTS_DOCUMENTS =
  /recent|mru(?![a-z])|(?<![a-z])mru|pick.?list|(?:last|previous).?(?:open|file|doc)|\b(?:last|previous)\b.*\b(?:file|doc)|open(?:ed)?.?(?:file|doc|document)s|(?:file|doc\w*).?histor/i;
/** A group or an element whose keys may complete such a name, as `[last]` does with `file=`. */
const MAY_LEAD_LIST = /\b(?:last|previous)\b/i;
/** Below such a name lies text that was copied from, or sought in, whatever document was open. */
const LISTS_TEXT =
  /(?:clipboard[ _./-]?(?:history|ring|entries|items)|(?:search|find|replace|replacement)[ _./-]?(?:history|terms|for.entry|with.entry)|(?:history|recent|last|previous)[ _.-]?(?:search(?:es)?|finds?|replaces?|replacements?|clips?)(?:.for|.with)?)(?:[ _.-]?(?:list|item|entry|text))?(?![_-]?[a-z])/i;
/** A switch, a size, a shortcut or an empty list holds no text. */
const NO_TEXT =
  /^[\s"']*(?:@\w+(?:\(\))?|true|false|null|-?\d{1,4}|F\d+|(?:<(?:primary|control|shift|alt)>|(?:ctrl|shift|alt)\+)\S+)?[\s"'[\]]*$/i;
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
    if (this.reach !== "text") return this.mentions.any(text, this.reach);
    return this.mentions.any(text, LISTS_DOCUMENTS.test(label) ? "history" : HOLDS_FILE.test(label) ? "label" : "text");
  }

  /** As `names`, for a value without its key. What was searched for or copied goes whatever it says. */
  betrays(value: string, label: string): boolean {
    return (this.reach === "text" && LISTS_TEXT.test(label) && !NO_TEXT.test(value)) || this.names(value, label);
  }

  /** Whether any record of a whole file could have to go. Far cheaper than taking the file apart. */
  suspects(text: string, fileName: string): boolean {
    const hasLists = [LISTS_DOCUMENTS, MAY_LEAD_LIST, LISTS_TEXT].some(
      (label) => label.test(fileName) || label.test(text),
    );
    return (this.reach === "text" && hasLists) || this.names(text, "file");
  }
}
