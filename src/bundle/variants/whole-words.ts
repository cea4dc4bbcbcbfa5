/** Finds each of the texts where it is no part of a longer word. The longest that fits counts. */
export function wholeWords(texts: readonly string[], flags = ""): RegExp {
  const each = texts.toSorted((left, right) => right.length - left.length).map((text) => RegExp.escape(text));
  return new RegExp(String.raw`(?<![\p{L}\p{N}])(?:${each.join("|")})(?![\p{L}\p{N}])`, `gu${flags}`);
}

export const holdsWhole = (text: string, words: string): boolean =>
  text.includes(words) && wholeWords([words]).test(text);

export interface Rename {
  from: string;
  to: string;
}

/** All are made at once, so that no new name is renamed again. */
export function renamed(text: string, renames: readonly Rename[]): string {
  const present = new Map(renames.flatMap(({ from, to }) => (text.includes(from) ? [[from, to]] : [])));
  return present.size === 0
    ? text
    : text.replace(wholeWords([...present.keys()]), (found) => present.get(found) ?? found);
}
