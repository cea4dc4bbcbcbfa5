import { likenessOf } from "../../views/formats/table";
import { joinedText } from "../../views/joined-text";
import { isParagraph } from "../../views/tree/paragraphs";
import { isElement, type XmlElement } from "../../views/view";

const MOST_LINES = 16;
/** Of an element's properties, and of those of its parts. */
const [OWN_CHARACTERS, PART_CHARACTERS] = [200, 48];

function lineOf({ name, attributes }: XmlElement, text: string, most: number): string {
  const properties = Object.entries(attributes)
    .map(([key, value]) => `${key}: ${likenessOf(value)?.inWords(value) ?? value}`)
    .join(", ");
  const shown = properties.length > most ? `${properties.slice(0, most).toWellFormed()}…` : properties;
  return [name, text && `“${text}”`, shown && `(${shown})`].filter(Boolean).join(" ");
}

function linesOf(element: XmlElement, most: number): string[] {
  const parts = element.children.filter(isElement);
  const text = isParagraph(element) || parts.length === 0 ? joinedText(element) : "";
  const alike: { count: number; lines: string[] }[] = [];
  for (const part of parts) {
    const [lines, last] = [linesOf(part, PART_CHARACTERS), alike.at(-1)];
    if (last && Bun.deepEquals(last.lines, lines)) last.count++;
    else if (alike.push({ count: 1, lines }) > MOST_LINES) break;
  }
  const inner = alike.flatMap(({ count, lines }) => (count > 1 ? lines.with(0, `${count} × ${lines[0]}`) : lines));
  return [lineOf(element, text, most), ...inner.map((line) => `  ${line}`)];
}

/** A part of a resolved document, a line for each element: what it is, its text, and how it looks. */
export function outlineOf(element: XmlElement): string {
  const lines = linesOf(element, OWN_CHARACTERS);
  return [...lines.slice(0, MOST_LINES), ...(lines.length > MOST_LINES ? ["…"] : [])].join("\n");
}
