import type { Document, XmlElement } from "../view";
import { decodeText } from "./decode";
import { element, elementsIn, sortedBy } from "./office/elements";
import { splitLines } from "./text";

// iCalendar and vCard (RFC 5545 and 6350). Programs write their records in any order, fold long lines anywhere, and
// stamp every record on every save.

const DEEPEST_COMPONENT = 20;
const FIRST_LINE = /^BEGIN:(?:VCALENDAR|VCARD)[\r\n]/i;
const STAMPS = /^(?:DTSTAMP|CREATED|LAST-MODIFIED|SEQUENCE|REV|PRODID)$/;

/** In these a bare comma or semicolon separates values, so an escaped one keeps its backslash. */
const SEPARATOR_IN: readonly (readonly [RegExp, string])[] = [
  [/(?:^|\.)(?:CATEGORIES|RESOURCES|NICKNAME)$/, ","],
  [/(?:^|\.)(?:N|ADR|ORG|GENDER)$/, ";"],
];
/** vCard 2.1 continues such a value after a line that ends in `=`. */
const QUOTED_PRINTABLE = /^[^:]*;(?:ENCODING=)?QUOTED-PRINTABLE[;:]/i;

function unescaped(name: string, value: string): string {
  const separator = SEPARATOR_IN.find(([names]) => names.test(name))?.[1];
  const plain = (whole: string, letter: string): string =>
    /n/i.test(letter) ? "\n" : letter === separator ? whole : letter;
  return value.replace(/\\([\\,;nN])/g, plain);
}

/** Undefined for a character set that is not known. */
function fromQuotedPrintable(value: string, charset = "utf-8"): string | undefined {
  const decode = (run: string) =>
    new TextDecoder(charset as "utf-8").decode(Buffer.from(run.replaceAll("=", ""), "hex"));
  try {
    return value.replace(/(?:=[\da-f]{2})+/gi, decode).replaceAll("\r\n", "\n");
  } catch {
    return undefined;
  }
}

/** Lines are joined before they are decoded, because a fold may fall inside a character. */
function unfoldedLines({ text = "", bytes, encoding }: Document): string[] {
  const unfold = (folded: string): string => folded.replace(/\r?\n[ \t]/g, "");
  const mayBeSplit = bytes && encoding === "windows-1252";
  const joined = mayBeSplit && decodeText(Buffer.from(unfold(Buffer.from(bytes).toString("latin1")), "latin1"))?.text;
  const lines: string[] = [];
  let pieces: string[] = [];
  for (const line of splitLines(joined || unfold(text))) {
    const continues = line.endsWith("=") && (pieces.length > 0 || QUOTED_PRINTABLE.test(line));
    pieces.push(continues ? line.slice(0, -1) : line);
    if (continues) continue;
    lines.push(pieces.join(""));
    pieces = [];
  }
  return lines;
}

/** `TEL;TYPE=work:123` as `<TEL TYPE="work">123</TEL>`. Undefined for a line that is no property. */
function propertyOf(line: string): XmlElement | undefined {
  const name = /^[A-Za-z0-9.-]+/.exec(line)?.[0] ?? "";
  const parameter = /;([A-Za-z0-9-]+)(?:=((?:"[^"]*"|[^";:])*))?/y;
  const parameters = new Map<string, string>();
  let at = name.length;
  for (parameter.lastIndex = at; line[at] === ";"; at = parameter.lastIndex) {
    const [, key, value = ""] = parameter.exec(line) ?? [];
    if (key === undefined) return undefined;
    const earlier = parameters.get(key.toUpperCase());
    parameters.set(key.toUpperCase(), `${earlier === undefined ? "" : `${earlier},`}${value.replaceAll('"', "")}`);
  }
  if (name === "" || line[at] !== ":") return undefined;
  let text: string | undefined = unescaped(name.toUpperCase(), line.slice(at + 1));
  if (QUOTED_PRINTABLE.test(line)) {
    text = fromQuotedPrintable(text, parameters.get("CHARSET"));
    for (const spent of ["ENCODING", "QUOTED-PRINTABLE", "CHARSET"]) parameters.delete(spent);
  }
  if (text === undefined) return undefined;
  return element(name.toUpperCase(), Object.fromEntries(parameters), text === "" ? [] : [text]);
}

/** A calendar's events and to-dos have no order. */
export const hasUnorderedComponents = ({ name }: { name?: unknown }): boolean => name === "VCALENDAR";

/** The order of unlike members means nothing. */
const byName = (component: XmlElement): XmlElement => ({
  ...component,
  children: sortedBy(elementsIn(component), ({ name }) => name),
});

/** The components of a calendar or an address book, each with its `uid`. Undefined for any other text. */
export function resolveContentLines(document: Document): XmlElement | undefined {
  if (!FIRST_LINE.test(document.text ?? "")) return undefined;
  const open = [element("records")];
  for (const line of unfoldedLines(document)) {
    if (line === "") continue;
    const [property, component] = [propertyOf(line), open.at(-1)];
    if (!property || !component || open.length > DEEPEST_COMPONENT) return undefined;
    const value = property.children.join("");
    if (/^(?:BEGIN|END)$/.test(property.name) && !/^[A-Za-z0-9-]+$/.test(value)) return undefined;
    if (property.name === "BEGIN") open.push(element(value.toUpperCase()));
    else if (property.name === "END") {
      if (open.length === 1 || component.name !== value.toUpperCase()) return undefined;
      open.pop();
      open.at(-1)?.children.push(byName(component));
    } else if (property.name === "UID") component.attributes.uid = value;
    else if (!STAMPS.test(property.name)) component.children.push(property);
  }
  return open.length === 1 ? open[0] : undefined;
}
