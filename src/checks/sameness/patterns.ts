// A pattern is a text in which `*` stands for one piece and `**` for any stretch. A piece is a word, a number, a date
// with its time, or a UUID. A star cannot reach past its piece, so a free id in a list hides no further record.

const UUID = String.raw`[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}`;
const PIECE = String.raw`${UUID}|[\p{L}\p{N}]+(?:(?<=\d)[-:.+/_](?=\d)[\p{L}\p{N}]+)*`;
const TOKEN = new RegExp(String.raw`${PIECE}|\s+|.`, "gsu");
const PATTERN_TOKEN = new RegExp(String.raw`\\[*\\]|\*\*?|${PIECE}|\s+|.`, "gsu");

/** The pieces of a text, and what stands between them. Joined, they are the text. */
export const tokensOf = (text: string): string[] => text.match(TOKEN) ?? [];

export const isPiece = (token: string): boolean => /^[\p{L}\p{N}]/u.test(token);

/** A token as a pattern spells it. */
export const literal = (token: string): string => (token === "*" || token === "\\" ? `\\${token}` : token);

export function fitsPattern(text: string, pattern: string): boolean {
  const [tokens, wanted] = [tokensOf(text), pattern.match(PATTERN_TOKEN) ?? []];
  const fits = (token: string, at: number): boolean => {
    if (wanted[at] === "*") return isPiece(token);
    // A day of one digit is padded with another blank.
    if (wanted[at + 1] === "*" && /^ +$/.test(wanted[at] ?? "")) return /^ +$/.test(token);
    return wanted[at] === literal(token);
  };
  let [at, next, stretch, resume] = [0, 0, -1, 0];
  while (next < tokens.length) {
    if (wanted[at] === "**") [stretch, resume, at] = [at, next, at + 1];
    else if (fits(tokens[next] ?? "", at)) [at, next] = [at + 1, next + 1];
    else if (stretch < 0) return false;
    else [at, next] = [stretch + 1, ++resume];
  }
  return wanted.slice(at).every((token) => token === "**");
}
