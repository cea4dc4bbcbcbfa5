import type { Json } from "../../core/json";
import type { Allowance } from "../limits";
import type { NumeralKind } from "../numerals";
import type { Document, Format, Layout, Path, Unviewed } from "../view";
import type { ReadBeside } from "./sqlite/sqlite";

/** A file, as its reader gets it. */
export interface Source {
  /** After any gzip is undone. */
  bytes: Buffer;
  /** Its path, without `.gz`. */
  name: string;
  /** Decoded, without a byte-order mark. Empty for a file that is not text. */
  text: string;
  allowance: Allowance;
  readBeside: ReadBeside;
  isInArchive: boolean;
  /** Whether it lies so deep in archives that one more is left as bytes. */
  isInnermost: boolean;
  /** Reads a file that this one holds, on the same allowance. Its comments are among its `unviewed`. */
  readInside(bytes: Buffer, name: string): Document;
  /** Sentences on why an ambiguous file was read as it was. */
  notes: string[];
  /** Sentences on why a reader declined. The first becomes a note if the file ends up as plain text. */
  doubts: string[];
  /** The reader adds what its view does not show. */
  unviewed: Unviewed[];
}

/** How a node of a view in the `json` layout is compared. Strings there are only ever text, never numbers. */
export interface Shape {
  /** For an array. Without it, order is content unless the members have ids or names of their own. */
  order?: "matters" | "none";
  /** For an array without order: the fields by which two versions of a member are recognised. */
  identity?: string[];
  /** It is shown, and a check may point at it, but no comparison of two files looks at it. */
  aside?: true;
  /** For an object, by key. */
  fields?: Record<string, Shape>;
  /** For each member of an array, and each field that `fields` does not name. */
  members?: Shape;
}

const PLAIN: Shape = {};

export const shapeBelow = ({ fields, members }: Shape, key?: string): Shape =>
  (key !== undefined && fields && Object.hasOwn(fields, key) ? fields[key] : members) ?? PLAIN;

/** A string that stands for something which can be stored in many ways, such as a picture's pixels. */
export interface Likeness {
  /** What every such string starts with. */
  prefix: string;
  same(left: string, right: string): boolean;
  /** What a person is shown in its place. */
  inWords(value: string): string;
}

/** One row of the table of readers. It imports its reader only inside `read` and `apart`, so that it loads on demand. */
export interface Reader<View> {
  /** Such as `an SQLite database`. */
  inWords: string;
  /** How such files are usually named. */
  fileName?: RegExp;
  /** Recognises a file by its bytes. These rows are tried first. */
  hasSignature?(bytes: Buffer, name: string): boolean;
  /** Whether a text is worth trying. */
  suitsText?(text: string, name: string): boolean;
  /** Undefined leaves the file to the rows below. Throws `Unviewable` for a file of this format that has no view. */
  read(source: Source): View | undefined;
  /**
   * Loads work that is asynchronous or needs a bound on its time and memory. `read` waits for it with `runApart`. Its
   * input and its result are whatever `structuredClone` copies.
   */
  apart?(): Promise<(input: never) => unknown>;
  /** The basic format whose view has the same structure. It is printed, compared and drafted as that one is. */
  layout: Layout;
  /** The keys that a pointer may start with. Absent where the file chooses its own, as JSON does. */
  topKeys?: readonly string[];
  /** Cuts a view down for printing. The layout's by default. */
  cut?(view: View, cutInside: (format: Format, view: Json) => Json): Json;
  /** What a file like this one holds before anything is put in it. The layout's by default. */
  empty?(like: View): Json;
  /** Its view is what a person sees or hears, and not records. */
  isRendered?: true;
  /** What a string that spells a number is, at a path of its view. By default it is text. */
  numerals?(path: Path, view: View): NumeralKind;
  /** The order of every list in it is content, even where the members have ids or names. */
  isOrdered?: true;
  /** It holds the user's own things even in a hidden folder, where other files are taken for settings. */
  isAlwaysDocument?: true;
  /** The comments of a well-formed text. They are not in the view, and are compared beside it. */
  comments?(text: string): string[];
  /** An archive's entry keeps only its view. A text of this format would lose its lines and comments, so there it stays plain. */
  notInArchives?: true;
  shape?: Shape;
  likeness?: Likeness;
}
