import { printParseErrorCode, visit } from "jsonc-parser";
import { tooDeep } from "../limits";
import { Unviewable } from "../view";

const inWords = (code: string): string => code.replace(/(?<=[a-z])[A-Z]/g, " $&").toLowerCase();

/** Takes the comments and trailing commas out of JSON. Throws `malformed` for any other departure from it. */
export function stripComments(text: string): { strict: string; comments: string[] } {
  const comments: string[] = [];
  const cuts: [start: number, end: number][] = [];
  let comma: number | undefined;
  const onValue = (): void => {
    comma = undefined;
  };
  const onEnd = (): void => {
    if (comma !== undefined) cuts.push([comma, comma + 1]);
    comma = undefined;
  };
  try {
    const visitor: Parameters<typeof visit>[1] = {
      onComment(offset, length) {
        comments.push(
          text
            .slice(offset, offset + length)
            .replace(/\r\n?/g, "\n")
            .trimEnd(),
        );
        cuts.push([offset, offset + length]);
      },
      onSeparator(character, offset) {
        if (character === ",") comma = offset;
      },
      onLiteralValue: onValue,
      onObjectBegin: onValue,
      onArrayBegin: onValue,
      onObjectEnd: onEnd,
      onArrayEnd: onEnd,
      onError(code, _offset, _length, line) {
        throw new Unviewable(
          "malformed",
          `It is not JSON: at line ${line + 1}: ${inWords(printParseErrorCode(code))}.`,
        );
      },
    };
    visit(text, visitor, { allowTrailingComma: true, allowEmptyContent: true });
  } catch (error) {
    throw error instanceof RangeError ? tooDeep() : error;
  }
  cuts.sort(([left], [right]) => left - right).push([text.length, text.length]);
  const strict = cuts.map(([start], index) => text.slice(cuts[index - 1]?.[1] ?? 0, start)).join(" ");
  return { strict: strict.trim(), comments };
}
