import type { Json } from "../../core/json";
import { RESOLVED_KEYS } from "../formats/office/resolved-view";
import { emptyView, layoutOf, numeralsOf, READERS } from "../formats/table";
import type { Numerals } from "../numerals";
import { keySegment, type Segment, selectorSegment } from "../pointer/syntax";
import { type FileView, type Format, isElement, type Path, valueAt, type ZipView } from "../view";

/** A whole file's view, or that of one entry of an archive. Everything in a draft is worked out part by part. */
export interface Part {
  /** The layout of the view: a draft knows no other formats. */
  format: Format;
  /** For an entry without records, its hash. */
  view: Json;
  /** The entry's name; empty for a whole file, and a pointer for a resolved part. */
  entry: string;
  /** The way from the file's view to this one. */
  prefix: Segment[];
  path: Path;
  numerals: Numerals;
  /** Part of an office file's resolved view, which holds content and formatting and next to nothing else. */
  isResolved?: boolean;
  /** Its format holds nothing that an application adds of its own accord. */
  isAllContent?: boolean;
  /** The field that a new record is required to have as it is. */
  body?: string;
}

const hasRecords = ({ format, view }: { format: Format; view: Json }): boolean =>
  view !== null && !READERS[format].isRendered;

function* partsIn(part: Part, isResolved = false): Generator<Part> {
  if (part.format !== "zip") return yield part;
  for (const key of RESOLVED_KEYS) {
    const view = valueAt(part.view, [key]);
    if (view)
      yield {
        format: "xml",
        view,
        entry: `/${key}`,
        prefix: [keySegment(key)],
        path: [key],
        numerals: (path) => part.numerals([key, ...path]),
        isResolved,
      };
  }
  for (const [index, entry] of (part.view as ZipView).entries.entries()) {
    if (entry.name.endsWith("/")) continue;
    const selector = selectorSegment([{ field: "name", operator: "=", value: entry.name }]);
    yield* partsIn({
      format: hasRecords(entry) ? layoutOf(entry.format) : "binary",
      view: hasRecords(entry) ? entry.view : entry.sha256,
      entry: part.entry === "" ? entry.name : `${part.entry}/${entry.name}`,
      prefix: [...part.prefix, keySegment("entries"), selector, keySegment("view")],
      path: [...part.path, "entries", index, "view"],
      numerals: numeralsOf(entry.format, entry.view),
    });
  }
}

/** By entry name. Empty for a file that is absent, binary, rendered or cannot be read. */
export function partsOf(file: FileView): Map<string, Part> {
  if (file.state !== "file" || !hasRecords(file.document)) return new Map();
  const { format, view, text } = file.document;
  // A calendar's records keep ids and defaults, as those of any other XML do.
  const isOffice = text === undefined;
  const { isAllContent, body } = READERS[format];
  const numerals = numeralsOf(format, view);
  const whole: Part = { format: layoutOf(format), view, entry: "", prefix: [], path: [], numerals, isAllContent, body };
  return new Map([...partsIn(whole, isOffice)].map((part) => [part.entry, part]));
}

/** The same part in another version of the file. Undefined where it is missing or in another format. */
export function counterpart(part: Part, parts: ReadonlyMap<string, Part>): Json | undefined {
  const other = parts.get(part.entry);
  return other?.format === part.format ? other.view : undefined;
}

/** What a part that did not exist is compared as. */
export function emptyLike({ format, view }: Part): Json {
  const root = valueAt(view, ["root"]);
  if (format === "xml" && isElement(root)) return { root: { ...root, children: [] }, truncated: false };
  return emptyView(format, view) ?? {};
}
