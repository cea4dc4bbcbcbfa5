import type { XmlNode } from "../../view";
import type { Budget } from "./budget";
import { departures, element, type Properties } from "./elements";

/** Text with its formatting, or an element that stands among the text. */
export interface Piece {
  content: XmlNode;
  format: Properties;
}

const shared = (left: Properties, right: Properties): Properties =>
  Object.fromEntries(Object.entries(left).filter(([key, value]) => Object.hasOwn(right, key) && right[key] === value));

const areAlike = (left: Properties, right: Properties): boolean =>
  left === right || [left, right].every((each) => Object.keys(each).length === Object.keys(shared(left, right)).length);

/** The spaces before the words of a text, the words, and the spaces after them. */
function atSpaces(text: string): string[] {
  let [start, end] = [0, text.length];
  while (text[start] === " ") start++;
  while (end > start && text[end - 1] === " ") end--;
  return [text.slice(0, start), text.slice(start, end), text.slice(end)].filter((part) => part !== "");
}

/** A space shows no formatting, and a selection may take it in or not. It gets what the words around it share. */
function withSpacesSettled(pieces: readonly Piece[], budget: Budget): Piece[] {
  const tokens: Piece[] = [];
  let [previous, spaces]: [Properties | undefined, Piece[]] = [undefined, []];
  for (const { content, format } of pieces) {
    for (const part of typeof content === "string" ? atSpaces(content) : [content]) {
      const token = { content: part, format };
      tokens.push(token);
      if (typeof part !== "string") continue;
      if (part[0] === " ") spaces.push(token);
      else {
        const common = spaces.length > 0 ? shared(previous ?? format, format) : {};
        for (const space of spaces) space.format = budget.use(common);
        [previous, spaces] = [budget.use(format), []];
      }
    }
  }
  for (const space of spaces) space.format = budget.use(previous ?? {});
  return tokens;
}

/** Plain text as strings, and each longest stretch of like formatting as one `span`. */
export function runsOf(pieces: readonly Piece[], budget: Budget): XmlNode[] {
  const runs: Piece[] = [];
  for (const piece of withSpacesSettled(pieces, budget)) {
    const last = runs.at(-1);
    if (typeof last?.content === "string" && typeof piece.content === "string" && areAlike(last.format, piece.format))
      last.content += piece.content;
    else runs.push(piece);
  }
  return runs.map(({ content, format }) =>
    typeof content === "string" && Object.keys(format).length > 0 ? element("span", format, [content]) : content,
  );
}

const ALIGNMENT_KEYS = ["text-align", "jc", "algn"];

const sideOf = (value: string): string =>
  value === "start" || value === "l" ? "left" : value === "end" || value === "r" ? "right" : value;

/** As `departures`, for a paragraph, whose lines begin at the left unless it says otherwise. */
export function paragraphDepartures(own: Properties, inherited: Properties): Properties {
  const spelled = Object.entries(own).map(([key, value]) => [
    key,
    ALIGNMENT_KEYS.includes(key) ? sideOf(value) : value,
  ]);
  const usual = Object.keys(own).map((key) => {
    const value = Object.hasOwn(inherited, key) ? inherited[key] : undefined;
    return [key, ALIGNMENT_KEYS.includes(key) ? sideOf(value ?? "left") : (value ?? "")];
  });
  return departures(Object.fromEntries(spelled), Object.fromEntries(usual));
}
