import { type DateMention, datesIn, daysCountedBy, sameDay } from "./dates";
import { magnitudeOf, numbersIn, sameMagnitude } from "./numbers";

export const QUOTED = /"([^"]+)"|[“„«]\s?([^“”»]+?)\s?[”“»]|「([^」]+)」|(?<![\p{L}\d])['‘]([^'’]+)['’](?![\p{L}\d])/gu;

/** The quoted texts, dates and numbers of a prompt. They are the same in any wording of it. */
export function valuesStatedIn(prompt: string): string[] {
  const quoted = [...prompt.matchAll(QUOTED)].map((match) => match.slice(1).join(""));
  const dates = datesIn(prompt.replace(QUOTED, " ")).map(({ spelled }) => spelled);
  const rest = dates.reduce((text, date) => text.replace(date, " "), prompt.replace(QUOTED, " "));
  const colours = rest.match(/#[\da-f]{6}\b/gi) ?? [];
  const numbers = numbersIn(rest.replace(/#\w+/g, " ")).map(({ spelled }) => spelled);
  return [...new Set([...quoted, ...dates, ...colours.map((colour) => colour.slice(1)), ...numbers])];
}

const fold = (text: string): string =>
  text
    .replace(/(?:%[\da-f]{2})+/gi, (escaped) => Buffer.from(escaped.replaceAll("%", ""), "hex").toString())
    .normalize("NFC")
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/\s+/g, " ")
    .trim()
    .toLowerCase();

const isWordCharacter = (character: string | undefined): boolean => /[\p{Ll}\p{Lu}\d]/u.test(character ?? "");

/** Whether `piece` stands in `text` as whole words, in any case. */
export function holdsWords(text: string, piece: string): boolean {
  const [whole, part] = [fold(text), fold(piece)];
  for (let at = part === "" ? -1 : whole.indexOf(part); at >= 0; at = whole.indexOf(part, at + 1)) {
    if ((!isWordCharacter(whole[at - 1]) || /^[\da-f]{6}$/.test(part)) && !isWordCharacter(whole[at + part.length]))
      return true;
  }
  return false;
}

interface Entry {
  text: string;
  magnitudes: number[];
  date: DateMention | undefined;
}

function entryOf(text: string): Entry {
  const [date] = datesIn(text);
  const magnitudes = /^[-+$€£]?[\d.,]+ ?%?$/.test(text) ? numbersIn(text).flatMap(({ readings }) => readings) : [];
  return { text, magnitudes, date: date?.spelled === text ? date : undefined };
}

/** What the demonstration typed, to be recognised in a file however the application stores it. */
export class Typed {
  readonly #entries: Entry[];
  /** Once for each time that it was typed. Every switch is 0 or 1, so those say nothing. */
  readonly texts: readonly string[];

  constructor(typed: readonly string[]) {
    const lines = typed.flatMap((text) => text.split(/[\t\n]/)).map((text) => text.trim());
    this.texts = lines.filter((text) => /[\p{L}\d]/u.test(text) && !/^[01\p{Ll}]$/u.test(text));
    this.#entries = [...new Set(this.texts)].map(entryOf);
  }

  /** The typed texts that a stored value is, or holds among other words. */
  in(value: string): string[] {
    if (this.#entries.length === 0) return [];
    const magnitude = magnitudeOf(value.replace(/^(?:u?int\d\d |')|'$/g, ""));
    const holds = ({ text, magnitudes, date }: Entry): boolean => {
      if (magnitude !== undefined && magnitudes.some((each) => sameMagnitude(each, magnitude))) return true;
      if (!date) return holdsWords(value, text);
      const days = [...datesIn(value).flatMap(({ readings }) => readings), ...daysCountedBy(magnitude ?? 0)];
      return days.some((day) => date.readings.some((typed) => sameDay(typed, day)));
    };
    return this.#entries.filter(holds).map(({ text }) => text);
  }
}
