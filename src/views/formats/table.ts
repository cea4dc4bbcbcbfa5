import { isJsonObject, type Json } from "../../core/json";
import { startsWith } from "../../host/signatures";
import { cutArchive, cutDatabase, cutObject, cutText, cutXml } from "../cuts";
import { type NumeralKind, type Numerals, numeralNamed } from "../numerals";
import { type Document, type Format, type Layout, type Path, type ViewByFormat, valueAt, type ZipEntry } from "../view";
import { isMailbox, isMessage } from "./mail/signature";
import { containerOf } from "./media/signature";
import { numeralInResolved } from "./office/numerals";
import { pictureTypeOf } from "./picture/signature";
import type { Likeness, Reader } from "./reader";
import { textView } from "./text";
import { numeralInXml } from "./xml-numerals";

const openingOf = (text: string): string | undefined => /[^ \t\r\n]/.exec(text)?.[0];

const JSON_NAME = /\.(?:jsonc?|code-workspace|code-snippets)$/i;
const CSV_NAME = /\.[ct]sv$/i;
const YAML_NAME = /\.ya?ml$/i;
const TOML_NAME = /\.toml$/i;
const HTML_NAME = /\.html?$/i;
/** Every save of a document draws this anew, and it is no content. */
const OFFICE_PREVIEW = /^(?:Thumbnails|docProps)\/thumbnail\.\w+$/;
/** These share dconf's container format. */
const NOT_DCONF_NAME = /\.(?:gresource|compiled)$/;

/**
 * Every format that has a view. A file goes to the first row that recognises it and does not decline it. A new format
 * adds a row here, and a file that holds its reader and declares its view in `ViewByFormat`.
 */
export const READERS: { [F in Format]: Reader<ViewByFormat[F]> } = {
  sqlite: {
    inWords: "an SQLite database",
    hasSignature: (bytes) => startsWith(bytes, "SQLite format 3\0"),
    read: ({ bytes, readBeside, allowance }) =>
      (require("./sqlite/sqlite") as typeof import("./sqlite/sqlite")).readSqlite(bytes, readBeside, allowance),
    apart: async () => (await import("./sqlite/computed")).measureComputed,
    layout: "sqlite",
    topKeys: ["tables", "schema"],
    cut: cutDatabase,
    empty: () => ({ tables: {}, tables_truncated: false }),
  },
  dconf: {
    inWords: "a dconf database",
    hasSignature: (bytes, name) => startsWith(bytes, "GVariant\0\0\0\0") && !NOT_DCONF_NAME.test(name),
    read: ({ bytes }) => (require("./dconf") as typeof import("./dconf")).readDconf(bytes),
    layout: "dconf",
    numerals: () => "untyped",
    topKeys: ["groups"],
    empty: () => ({ groups: {} }),
  },
  zip: {
    inWords: "a zip archive",
    hasSignature: (bytes) => startsWith(bytes, "PK\x03\x04") || startsWith(bytes, "PK\x05\x06"),
    read: (source) => (require("./zip") as typeof import("./zip")).readZip(source),
    layout: "zip",
    topKeys: ["entries"],
    cut: cutArchive,
    empty: () => ({ entries: [] }),
  },
  tar: {
    inWords: "a tar archive",
    fileName: /\.(?:tar|tgz|tar\.gz)$/i,
    hasSignature: (bytes) => startsWith(bytes, "ustar\x00", 257) || startsWith(bytes, "ustar  \0", 257),
    read: (source) => (require("./tar") as typeof import("./tar")).readTar(source),
    layout: "zip",
    topKeys: ["entries"],
  },
  picture: {
    inWords: "a picture",
    fileName: /\.(?:png|jpe?g|gif|webp|bmp|tiff?)$/i,
    hasSignature: (bytes, name) => pictureTypeOf(bytes) !== undefined && !OFFICE_PREVIEW.test(name),
    read: (source) => (require("./picture/picture") as typeof import("./picture/picture")).readPicture(source),
    apart: async () => (require("./picture/picture") as typeof import("./picture/picture")).decodePicture,
    layout: "json",
    topKeys: ["pixels", "type", "width", "height", "mode", "transparent", "exif", "xmp", "frames", "repeats"],
    cut: cutObject,
    isRendered: true,
    shape: { fields: { frames: { order: "matters" } } },
    likeness: {
      prefix: "pixels:1:",
      same: (left, right) =>
        (require("./picture/same-pixels") as typeof import("./picture/same-pixels")).samePixels(left, right),
      inWords: (value) => `${value.split(":")[2]} pixels #${Bun.hash.crc32(value).toString(16).padStart(8, "0")}`,
    },
  },
  pdf: {
    inWords: "a PDF",
    fileName: /\.pdf$/i,
    hasSignature: (bytes) => /^(?:\xef\xbb\xbf)?\s*%PDF-\d/.test(bytes.toString("latin1", 0, 64)),
    read: (source) => (require("./pdf/pdf") as typeof import("./pdf/pdf")).readPdf(source),
    apart: async () => (await import("./pdf/decode-pdf")).decodePdf,
    layout: "json",
    topKeys: ["pages", "page_count", "info", "outline", "fields", "attachments", "encrypted", "unread"],
    cut: cutObject,
    isRendered: true,
    shape: {
      fields: {
        outline: { order: "matters" },
        pages: { order: "matters", members: { fields: { annotations: { order: "none" } } } },
      },
    },
  },
  media: {
    inWords: "audio or video",
    fileName: /\.(?:mp[34]|flac|og[agv]|opus|m4[abv]|mov|wav|mk[av]|webm)$/i,
    hasSignature: (bytes, name) => containerOf(bytes, name) !== undefined,
    read: (source) => (require("./media/media") as typeof import("./media/media")).readMedia(source),
    apart: async () => (await import("./media/tags")).decodeTags,
    layout: "json",
    topKeys: ["streams", "container", "duration", "tags", "covers"],
    isRendered: true,
    shape: { fields: { streams: { order: "matters" } } },
  },
  mail: {
    inWords: "mail",
    fileName: /\.(?:eml|mbox)$/i,
    hasSignature: (bytes, name) => isMailbox(bytes, name) || isMessage(bytes, name),
    read: ({ bytes, name }) => (require("./mail/mail") as typeof import("./mail/mail")).readMail([{ bytes, name }]),
    apart: async () => (await import("./mail/decode-messages")).decodeMessages,
    layout: "json",
    topKeys: ["messages"],
    cut: cutObject,
    empty: () => ({ messages: [] }),
    isAlwaysDocument: true,
    notInArchives: true,
    shape: { fields: { messages: { order: "none", identity: ["id"] } } },
  },

  csv: {
    inWords: "a table of separated values",
    fileName: CSV_NAME,
    suitsText: (_, name) => CSV_NAME.test(name),
    read: (source) => (require("./csv") as typeof import("./csv")).readCsv(source),
    layout: "json",
    topKeys: ["rows", "separator"],
    cut: cutObject,
    empty: ({ separator }) => ({ separator, rows: [] }),
    notInArchives: true,
    shape: { fields: { separator: { aside: true }, rows: { order: "matters" } } },
  },
  yaml: {
    inWords: "YAML",
    fileName: YAML_NAME,
    suitsText: (_, name) => YAML_NAME.test(name),
    read: (source) => (require("./yaml") as typeof import("./yaml")).readYaml(source),
    comments: (text) => (require("./yaml") as typeof import("./yaml")).yamlComments(text),
    isOrdered: true,
    layout: "json",
    notInArchives: true,
  },
  toml: {
    inWords: "TOML",
    fileName: TOML_NAME,
    suitsText: (_, name) => TOML_NAME.test(name),
    read: (source) => (require("./toml") as typeof import("./toml")).readToml(source),
    comments: (text) => (require("./toml") as typeof import("./toml")).tomlComments(text),
    isOrdered: true,
    layout: "json",
    notInArchives: true,
  },
  prefs: {
    inWords: "Mozilla preferences",
    fileName: /(?:^|\/)(?:prefs|user)\.js$/,
    suitsText: (text, name) => name.endsWith(".js") && (name.endsWith("prefs.js") || text.includes("user_pref")),
    read: (source) =>
      (require("./mozilla-preferences") as typeof import("./mozilla-preferences")).readPreferences(source),
    comments: (text) =>
      (require("./mozilla-preferences") as typeof import("./mozilla-preferences")).preferenceComments(text),
    layout: "json",
    notInArchives: true,
  },
  html: {
    inWords: "HTML",
    fileName: HTML_NAME,
    suitsText: (text, name) =>
      HTML_NAME.test(name)
        ? !/^\s*(?:<\?xml|$)/.test(text)
        : /^\s*<!doctype (?:html|netscape-bookmark)/i.test(text) && !/\.x(?:ht)?ml$/i.test(name),
    read: (source) => (require("./html") as typeof import("./html")).readHtml(source),
    comments: (text) => (require("./html") as typeof import("./html")).htmlComments(text),
    isOrdered: true,
    layout: "xml",
    topKeys: ["root", "doctype"],
    notInArchives: true,
  },
  xml: {
    inWords: "XML",
    suitsText: (text) => openingOf(text) === "<",
    read: (source) => (require("./xml") as typeof import("./xml")).readXmlFile(source),
    layout: "xml",
    topKeys: ["root", "doctype"],
    numerals: numeralInXml,
    comments: (text) => (require("./xml") as typeof import("./xml")).xmlComments(text),
    cut: cutXml,
    empty: ({ root }) => ({ root: { name: root.name, attributes: {}, children: [] }, truncated: false }),
  },
  json: {
    inWords: "JSON",
    fileName: JSON_NAME,
    suitsText: (text, name) =>
      /^[ \t\r\n]*(?:[{[]|\/[/*])/.test(text) || (JSON_NAME.test(name) && openingOf(text) !== "<"),
    read: (source) => (require("./json") as typeof import("./json")).readJsonFile(source, JSON_NAME.test(source.name)),
    comments: (text) => (require("./json") as typeof import("./json")).jsonComments(text),
    layout: "json",
    empty: (like) => (Array.isArray(like) ? [] : {}),
  },
  keyfile: {
    inWords: "a key file",
    suitsText: (text) => openingOf(text) !== "<",
    read: (source) => (require("./keyfile") as typeof import("./keyfile")).readIfKeyFile(source),
    layout: "keyfile",
    numerals: (path) => numeralNamed(path.at(-1)),
    comments: (text) => (require("./keyfile") as typeof import("./keyfile")).commentLines(text),
    topKeys: ["groups"],
    empty: () => ({ groups: {} }),
  },
  text: {
    inWords: "plain text",
    suitsText: () => true,
    read({ text, notes, doubts }) {
      notes.push(...doubts.slice(0, 1));
      return textView(text);
    },
    layout: "text",
    topKeys: ["lines"],
    cut: cutText,
    empty: () => textView(""),
  },
  binary: { inWords: "binary data", read: () => null, layout: "binary", topKeys: [], empty: () => null },
};

export const FORMATS = Object.keys(READERS) as Format[];

/** A row, for code that handles the views of all formats alike. */
export const readerOf = (format: Format): Reader<Json> => READERS[format] as Reader<Json>;

export const layoutOf = (format: Format): Layout => READERS[format].layout;

export const numeralsOf =
  (format: Format, view: Json): Numerals =>
  (path) =>
    (readerOf(format).numerals ?? (layoutOf(format) === "zip" ? numeralInArchive : undefined))?.(path, view) ?? "text";

function numeralInArchive(path: Path, view: Json): NumeralKind {
  if (path[0] !== "entries") return numeralInResolved(path);
  const entry = path[2] === "view" ? (valueAt(view, path.slice(0, 2)) as ZipEntry | undefined) : undefined;
  return entry ? numeralsOf(entry.format, entry.view)(path.slice(3)) : "text";
}

/** What a file holds before anything is put in it. `like` is a view of the same format. */
export const emptyView = (format: Format, like: Json): Json =>
  (readerOf(format).empty ?? readerOf(layoutOf(format)).empty)?.(like) ?? null;

/** Whether a view may have this key at its top. */
export const hasTopKey = (format: Format, view: Json, key: string): boolean =>
  (isJsonObject(view) && Object.hasOwn(view, key)) || READERS[format].topKeys?.includes(key) === true;

/** Empty for a format without comments, and for a document without a view. */
export const commentsOf = ({ format, text, error }: Document): string[] =>
  (!error && text && READERS[format].comments?.(text)) || [];

/** Whether the file chooses its own top keys, as JSON does. */
export const isFreeForm = (format: Format): boolean => READERS[format].topKeys === undefined;

const LIKENESSES = FORMATS.flatMap((format) => READERS[format].likeness ?? []);

/** Set for a string that is compared by what it stands for, and not by its characters. */
export const likenessOf = (value: Json | undefined): Likeness | undefined =>
  typeof value === "string" ? LIKENESSES.find(({ prefix }) => value.startsWith(prefix)) : undefined;

/** Whether two values are strings that stand for the same thing, such as one picture that was encoded twice. */
export function areAlike(left: Json | undefined, right: Json | undefined): boolean {
  const likeness = likenessOf(left);
  return likeness !== undefined && likeness === likenessOf(right) && likeness.same(String(left), String(right));
}

/** JSON for a person to read, with words in the place of each string that stands for something. */
export const readableJson = (value: Json, indent?: number): string =>
  JSON.stringify(value, (_key, member) => likenessOf(member)?.inWords(member) ?? member, indent);
