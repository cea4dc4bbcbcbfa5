import { joinedText } from "../../joined-text";
import { isElement, Unviewable, type XmlElement } from "../../view";
import { readXml } from "../xml";

const [OPENING, CLOSING] = ["<x:xmpmeta", "</x:xmpmeta>"];
const LONGEST_PACKET = 1 << 22;
/** What a person enters in a photo manager. The rest of XMP is the history that programs keep. */
const PROPERTIES = new Map([
  ["dc:title", "title"],
  ["dc:description", "description"],
  ["dc:subject", "keywords"],
  ["dc:creator", "creator"],
  ["dc:rights", "rights"],
  ["xmp:Rating", "rating"],
  ["xmp:Label", "label"],
]);

const itemsOf = (element: XmlElement): string[] =>
  element.children.some(isElement) ? element.children.filter(isElement).flatMap(itemsOf) : [joinedText(element).trim()];

function collect(element: XmlElement, into: Record<string, string>): void {
  const properties = Object.entries(element.attributes);
  if (PROPERTIES.has(element.name)) properties.push([element.name, itemsOf(element).sort().join("; ")]);
  for (const [name, text] of properties) {
    const key = PROPERTIES.get(name);
    if (key && text !== "" && text !== "Created with GIMP") into[key] = text;
  }
  for (const child of element.children.filter(isElement)) collect(child, into);
}

/** XMP is made to be found by a search of the bytes, in any format. As with EXIF, a broken packet is none. */
export function readXmp(bytes: Buffer): Record<string, string> {
  const found: Record<string, string> = {};
  const start = bytes.indexOf(OPENING);
  const end = start < 0 ? -1 : bytes.indexOf(CLOSING, start);
  if (end < 0 || end - start > LONGEST_PACKET) return found;
  try {
    const packet = readXml(bytes.toString("utf8", start, end + CLOSING.length));
    if (packet) collect(packet.root, found);
  } catch (error) {
    if (!(error instanceof Unviewable)) throw error;
  }
  return found;
}
