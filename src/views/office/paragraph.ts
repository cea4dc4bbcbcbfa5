import type { XmlNode } from "../view";
import { departures, element, type Properties } from "./elements";

/** Text with its formatting, or an element that stands among the text. */
export interface Piece {
  content: XmlNode;
  format: Properties;
}

const shared = (left: Properties, right: Properties): Properties =>
  Object.fromEntries(Object.entries(left).filter(([key, value]) => Object.hasOwn(right, key) && right[key] === value));

const isWord = ({ content }: Piece): boolean => typeof content === "string" && content[0] !== " ";

/** A space shows no formatting, and a selection may take it in or not. It gets what the words around it share. */
function withSpacesSettled(pieces: readonly Piece[]): Piece[] {
  const tokens = pieces.flatMap(({ content, format }): Piece[] =>
    (typeof content === "string" ? (content.match(/ +|[^ ]+/g) ?? []) : [content]).map((each) => ({
      content: each,
      format,
    })),
  );
  let [previous, spaces]: [Properties | undefined, Piece[]] = [undefined, []];
  for (const token of tokens) {
    if (isWord(token)) {
      for (const space of spaces) space.format = shared(previous ?? token.format, token.format);
      [previous, spaces] = [token.format, []];
    } else if (typeof token.content === "string") spaces.push(token);
  }
  for (const space of spaces) space.format = previous ?? {};
  return tokens;
}

/** Plain text as strings, and each longest stretch of like formatting as one `span`. */
export function runsOf(pieces: readonly Piece[]): XmlNode[] {
  const merged: Piece[] = [];
  for (const piece of withSpacesSettled(pieces)) {
    const last = merged.at(-1);
    if (
      typeof last?.content === "string" &&
      typeof piece.content === "string" &&
      Bun.deepEquals(last.format, piece.format)
    )
      last.content += piece.content;
    else merged.push(piece);
  }
  return merged.map(({ content, format }) =>
    typeof content === "string" && Object.keys(format).length > 0 ? element("span", format, [content]) : content,
  );
}

const ALIGNMENT = /^(?:text-align|jc|algn)$/;

/** As `departures`, for a paragraph, whose lines begin at the left unless it says otherwise. */
export function paragraphDepartures(own: Properties, inherited: Properties): Properties {
  const spelledAlike = (properties: Properties): Properties =>
    Object.fromEntries(
      Object.entries(properties).map(([key, value]) => [
        key,
        ALIGNMENT.test(key) ? value.replace(/^(?:start|l)$/, "left").replace(/^(?:end|r)$/, "right") : value,
      ]),
    );
  return departures(spelledAlike(own), { "text-align": "left", jc: "left", algn: "left", ...spelledAlike(inherited) });
}
