import type { XmlElement } from "../../view";
import { splitLines } from "../text";
import { element, elementsIn } from "./elements";

// iCalendar and vCard (RFC 5545 and 6350). Programs write their records in any order, fold long lines anywhere, and
// stamp every record on every save.

const DEEPEST_COMPONENT = 20;
const FIRST_LINE = /^BEGIN:(?:VCALENDAR|VCARD)[\r\n]/i;
const STAMPS = /^(?:DTSTAMP|CREATED|LAST-MODIFIED|SEQUENCE|REV|PRODID)$/;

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
  const text = line.slice(at + 1).replace(/\\([\\,;nN])/g, (_, letter: string) => (/n/i.test(letter) ? "\n" : letter));
  return element(name.toUpperCase(), Object.fromEntries(parameters), text === "" ? [] : [text]);
}

/** The order of unlike members means nothing. */
function byName(component: XmlElement): XmlElement {
  const children = elementsIn(component).sort(
    (left, right) => Number(left.name > right.name) - Number(left.name < right.name),
  );
  return { ...component, children };
}

/** The components of a calendar or an address book, each with its `uid`. Undefined for any other text. */
export function resolveContentLines(text: string): XmlElement | undefined {
  if (!FIRST_LINE.test(text)) return undefined;
  const open = [element("records")];
  for (const line of splitLines(text.replace(/\r?\n[ \t]/g, ""))) {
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
