import { MATTERS, NAME_ENDINGS, NAME_STARTS, PHRASE_ENDINGS, PLACES, THINGS } from "./word-lists";

/** Gives the words of a list that one parameter may use. No two parameters get the same word. */
export type Dealer = (list: readonly string[]) => string[];

const SENTENCE_WORDS = 4;
const FILE_NAME = /^([^/\s]+)(\.[A-Za-z]\w{0,7})$/;
const CODES = Array.from({ length: 2000 }, (_, at) => String(1000 + at));

const capitalized = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

/** The lists from which texts of the same kind as this one are put together. `isFree` says whether a word collides with nothing. */
function partsLike(text: string, deal: Dealer, isFree: (word: string) => boolean): string[][] {
  const isLower = !/^\P{L}*\p{Lu}/u.test(text);
  const inCase = (words: string[]) => words.map((word) => (isLower ? word.toLowerCase() : capitalized(word)));
  const name = () => [
    inCase(deal(NAME_STARTS).filter((start) => NAME_ENDINGS.every((ending) => isFree(start + ending)))),
    NAME_ENDINGS,
  ];
  const phrase = (between: string) => [inCase(deal(THINGS).filter(isFree)), [between], MATTERS];
  const words = text.split(" ");

  const [, folder, last = ""] = /^(\S*\/)([^/]+)$/.exec(text) ?? [];
  if (folder) return [[folder], ...partsLike(last, deal, isFree)];
  const [domain] = /@\S+$/.exec(text) ?? [];
  if (domain && words.length === 1) return [...name(), [domain]];
  const [, , extension] = FILE_NAME.exec(text) ?? [];
  if (extension) return [...phrase("-"), [extension]];
  const [, head, tail = ""] = /^(\S*?)\d+([^\d\s]*)$/.exec(text) ?? [];
  if (head !== undefined) return [[head], deal(CODES).filter((code) => isFree(head + code + tail)), [tail]];
  if (words.length === 1) return name();
  if (words.every((word) => /^\p{Lu}/u.test(word))) return [...name(), [" "], PLACES];
  const stop = /[.!?]$/.exec(text)?.[0];
  return [
    ...phrase(" "),
    ...(words.length >= SENTENCE_WORDS ? [[" "], PHRASE_ENDINGS] : []),
    ...(stop ? [[stop]] : []),
  ];
}

/**
 * Any text of its kind, and then texts that start as it does. The second choice is for an application that keeps a list
 * sorted, in which a value must stay where the demonstration's was.
 */
export function textChoices(text: string, deal: Dealer, isFree: (word: string) => boolean): string[][][] {
  const [, stem, extension] = FILE_NAME.exec(text) ?? [];
  const [head, tail] = stem && extension ? [`${stem}-`, extension] : [`${text} `, ""];
  const extended = /[@/]/.test(text) ? [] : [[[head], ...partsLike(stem ? "name" : "Name", deal, isFree), [tail]]];
  return [partsLike(text, deal, isFree), ...extended];
}

const SHORT_WORD = 4;

/** A name in the seed has a column or a box of its old size, in which a much longer one could not be read. */
export function aboutAsLong(parts: readonly string[][], text: string): string[][] {
  const each = Math.max(SHORT_WORD, Math.ceil(text.length / parts.filter(({ length }) => length > 1).length));
  return parts.map((part) => {
    const short = part.filter(({ length }) => length <= each);
    return short.length > 1 ? short : part;
  });
}
