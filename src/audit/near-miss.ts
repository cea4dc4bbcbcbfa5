import type { Json } from "../core/json";
import { likenessOf } from "../views/formats/table";
import { numeralOf } from "../views/numerals";
import { isTagged } from "../views/view";
import { sample } from "./sampling";

const MOST_PIECES = 6;
const PIECE = /\d+(?:\.\d+)?|\p{L}+/gu;
/** The column of a reference. A formula that is altered elsewhere would have another result as well. */
export const COLUMN = /\b[A-Z]{1,3}(?=\$?[#\d])/g;

const OPPOSITES = new Map(
  ["true false", "yes no", "on off", "0 1"]
    .flatMap((pair) => [pair, pair.toUpperCase(), pair.replace(/\b\w/g, (first) => first.toUpperCase())])
    .map((pair) => pair.split(" ") as [string, string])
    .flatMap(([one, other]): [string, string][] => [
      [one, other],
      [other, one],
    ]),
);

/** The first character changes, so that a length moves by more than nobody could see. */
function missedPiece(piece: string): string {
  const [first = "", ...rest] = piece;
  const other = /\d/.test(first) ? (first === "9" ? 8 : Number(first) + 1) : /q/i.test(first) ? "Z" : "Q";
  return OPPOSITES.get(piece) ?? other + rest.join("");
}

export const piecesOf = (text: string): Set<string> => new Set(text.match(PIECE));

/** The text with one word or number wrong, for each of a few of those that are `wanted`. */
export function missedPieces(text: string, wanted: (piece: string) => boolean = () => true, form = PIECE): string[] {
  const pieces = [...text.matchAll(form)].filter(([piece]) => wanted(piece));
  return sample(pieces, MOST_PIECES).map(
    ({ 0: piece, index }) => text.slice(0, index) + missedPiece(piece) + text.slice(index + piece.length),
  );
}

/** Values of the same type that are a little off. There is at least one. */
export function nearMisses(value: Json): Json[] {
  if (typeof value === "boolean") return [!value];
  if (typeof value === "number") return [value === 0 ? 1 : Number(missedPieces(String(numeralOf(value)))[0])];
  if (isTagged(value)) return Object.entries(value).map(([tag, text]) => ({ [tag]: missedPieces(text)[0] ?? "00" }));
  if (typeof value !== "string") return ["stray"];
  const likeness = likenessOf(value);
  if (likeness) return [likeness.prefix];
  const misses = missedPieces(value);
  return misses.length > 0 ? misses : [`${value}stray`];
}
