import { type DateMention, datesIn, daysCountedBy, sameDay } from "./dates";
import { magnitudeOf, type NumberMention, numbersIn, numberWordsIn, sameMagnitude } from "./numbers";
import { FILLER, stem, wordSet, wordsOf } from "./words";

const QUOTED = /"([^"]+)"|“([^”]+)”|`([^`]+)`|(?<!\w)['‘]([^'’]+)['’](?!\w)/g;
/** Capitalised words inside a sentence, and tokens such as addresses, file names and times. */
const PROPER = /(?<=[\p{L}\d,;:)] )\p{Lu}[\p{L}\d'’-]*(?: \p{Lu}[\p{L}\d'’-]*)*/gu;
const TOKEN = /#[\da-f]{3,8}\b|[\p{L}\d~][\p{L}\d-]*(?:[._:/@+]+[\p{L}\d-]+)+\/?/giu;
const COLOUR_VALUE =
  /#(?:[\da-f]{3}){1,4}\b|#[\da-f]{8}\b|^(?:[\da-f]{6}|[\da-f]{8})$|\brgba?\(|^[\da-f]{1,4}:[\da-f]{1,4}:[\da-f]{1,4}/i;
const COLOURS = wordSet("red green blue yellow orange purple violet pink brown black white grey gray cyan magenta");

const NO_CHANGE =
  /^(?:then |please )?(?:(?:save|apply|close|quit)\b(?!.*\b(?:automatic|every))|(?:leav|keep)\w* .*\b(?:other|rest|alone|unchanged|as|its?|their|where)\b|nothing|do not|don.t)/i;

const INTENTS = {
  /** The position of something new is part of the task. */
  placement: wordSet(`after before below above between end bottom top first last beginning start append prepend
    second third fourth following preceding alphabetical alphabetically`),
  reordering: wordSet(
    `move moves sort sorted order reorder swap rearrange ascending descending reverse alphabetize alphabetise`,
  ),
  geometry: wordSet(
    "move drag resize widen wider narrow narrower larger smaller bigger align centre center rotate flip",
  ),
  formatting:
    wordSet(`bold embolden italic italics italicise italicize underline underlined highlight highlighted strikethrough font colour color size
    superscript subscript link hyperlink style`),
  layout: wordSet(`align aligned centre center centred centered justify indent spacing margin margins border borders
    background fill landscape portrait format merge wrap hide hidden freeze heading decimal decimals currency filter
    chart image picture break list bullets numbered width height`),
  spacing: wordSet("blank empty"),
  switching: wordSet("turn enable disable hide show switch toggle untick tick uncheck activate deactivate"),
};

const ENTITIES: Readonly<Record<string, string>> = {
  "&amp;": "&",
  "&lt;": "<",
  "&gt;": ">",
  "&quot;": '"',
  "&apos;": "'",
};

/** Undoes the escaping of URLs and markup. */
function unescaped(text: string): string {
  return text.replace(/(?:%[\da-f]{2})+|&\w+;/gi, (found) =>
    found.startsWith("%") ? Buffer.from(found.replaceAll("%", ""), "hex").toString() : (ENTITIES[found] ?? found),
  );
}

const fold = (text: string): string =>
  unescaped(text)
    .normalize("NFC")
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/\s+/g, " ")
    .trim()
    .toLowerCase();

const isWordCharacter = (character: string | undefined): boolean => /[\p{Ll}\p{Lu}\d]/u.test(character ?? "");

/** Whether `piece` stands in `text` as whole words. Both are folded. */
function holdsWords(text: string, piece: string): boolean {
  for (let at = text.indexOf(piece); at >= 0; at = text.indexOf(piece, at + 1)) {
    if (!isWordCharacter(text[at - 1]) && !isWordCharacter(text[at + piece.length])) return true;
  }
  return false;
}

/** What a task's prompt states: values in any spelling, the names of things, and a few kinds of intent. */
export class Prompt {
  readonly #folded: string;
  readonly #words: ReadonlySet<string>;
  readonly #stems: ReadonlySet<string>;
  readonly #dates: DateMention[];
  readonly #numbers: NumberMention[];
  readonly #phrases: string[];
  /** "stock" is not stated by "stock.ods". */
  readonly #fileStems: ReadonlySet<string>;
  /** The quoted texts, numbers and dates, as the prompt spells them. */
  readonly values: string[];

  /** `background` names the application and its documents, whose words say nothing about the change. */
  constructor(
    readonly text: string,
    readonly background: readonly string[] = [],
  ) {
    this.#folded = fold(text);
    this.#dates = datesIn(text);
    const undated = this.#dates.reduce((rest, { spelled }) => rest.replace(spelled, " "), text);
    this.#numbers = [...numbersIn(text), ...numberWordsIn(text)];
    const quoted = [...text.matchAll(QUOTED)].map((match) => match.slice(1).join(""));
    const unquoted = undated.replace(QUOTED, " - ");
    const known = new Set(background.map(fold));
    const files = [...known].filter((name) => /\.\w+$/.test(name) && this.#folded.includes(name));
    const stems = files.map((name) => name.replace(/\.\w+$/, ""));
    this.#fileStems = new Set(
      stems.filter((bare, at) => !holdsWords(this.#folded.replaceAll(files[at] ?? "", " "), bare)),
    );
    const named = [...(unquoted.match(PROPER) ?? []), ...(unquoted.match(TOKEN) ?? [])];
    this.#phrases = [...quoted, ...named.filter((phrase) => !known.has(fold(phrase)) && !/^[\d.,]+$/.test(phrase))];
    this.values = [...quoted, ...[...this.#dates, ...numbersIn(unquoted)].map(({ spelled }) => spelled)];

    const words = wordsOf(background.reduce((rest, name) => rest.replaceAll(fold(name), " "), this.#folded));
    this.#words = new Set(wordsOf(fold(unquoted).replace(/\b(?:do not|don't) [^.;,]*|\b(?:first|last) name/g, "")));
    // "side bar" in a prompt is "sidebar" in a key.
    const joined = words.slice(1).map((word, at) => words[at] + word);
    this.#stems = new Set([...words, ...joined].filter((word) => !FILLER.has(word)).map(stem));
  }

  /** The prompt's own spelling of `value`, when it states the whole of it. */
  states(value: string): string | undefined {
    const magnitude = magnitudeOf(value);
    if (magnitude !== undefined) {
      const number = this.#numbers.find(({ readings }) => readings.some((each) => sameMagnitude(each, magnitude)));
      return (
        number?.spelled ?? this.#dateAmong([...daysCountedBy(magnitude), ...datesIn(value).flatMap((d) => d.readings)])
      );
    }
    if (value.length > this.text.length + 40) return undefined;
    const folded = fold(value);

    if (
      folded.length > 1 &&
      !FILLER.has(folded) &&
      /[\p{L}\d]/u.test(folded) &&
      holdsWords(this.#folded, folded) &&
      !this.#fileStems.has(folded)
    ) {
      return [...this.values, ...this.#phrases].find((stated) => fold(stated) === folded) ?? folded;
    }
    const [date] = datesIn(value);
    if (date && !/\p{L}{4}/u.test(value.replace(date.spelled, ""))) return this.#dateAmong(date.readings);
    return COLOUR_VALUE.test(value) ? [...COLOURS].find((colour) => this.#words.has(colour)) : undefined;
  }

  /** Everything of the prompt's that `value` holds: itself, or phrases, numbers and dates within a longer text. */
  statedIn(value: string): string[] {
    const whole = this.states(value);
    if (magnitudeOf(value) !== undefined) return whole ? [whole] : [];
    const folded = fold(value);
    // A file's name spells "Night Bus" as night-bus.
    const spaced = folded.replace(/[-_]/g, " ");
    const phrases = this.#phrases.filter((phrase) => [folded, spaced].some((text) => holdsWords(text, fold(phrase))));
    const dates = datesIn(value);
    const undated = dates.reduce((rest, { spelled }) => rest.replace(spelled, " "), unescaped(value));
    const numbers = numbersIn(undated).flatMap(({ readings }) => this.states(String(readings[0])) ?? []);
    const days = dates.flatMap(({ readings }) => this.#dateAmong(readings) ?? []);
    const passages = whole ? [whole] : this.#passagesIn(folded);
    return [...new Set([...phrases, ...numbers, ...days, ...passages])];
  }

  /** Unquoted text counts as stated when the value holds two or more of the prompt's telling words in a row. */
  #passagesIn(folded: string): string[] {
    const words = this.#folded.split(/[^\p{L}\d]+/u);
    const pairs = words.slice(1).map((word, at) => [words[at] ?? "", word]);
    return pairs
      .filter((pair) => pair.every((word) => word.length > 2 && !FILLER.has(word) && this.#stems.has(stem(word))))
      .map((pair) => pair.join(" "))
      .filter((passage) => holdsWords(folded, passage));
  }

  #dateAmong(days: DateMention["readings"]): string | undefined {
    return this.#dates.find(({ readings }) => readings.some((one) => days.some((other) => sameDay(one, other))))
      ?.spelled;
  }

  /** Whether the prompt marks this value of its own as one: by quotes, capitals or digits. */
  standsOut(stated: string): boolean {
    return this.values.includes(stated) || this.#phrases.includes(stated);
  }

  /** The words of a key or tag that the prompt uses too. */
  wordsShared(name: string): string[] {
    const words = wordsOf(name.replace(/^\w+:(?=\w)/, ""));
    const joined = words.slice(1).map((word, at) => words[at] + word);
    return [...words, ...joined].filter((word) => word.length > 2 && !FILLER.has(word) && this.#stems.has(stem(word)));
  }

  /** Whether the prompt uses every telling word of a name: "due date" names `due_date` and not `start_date`. */
  names(name: string): boolean {
    const shared = this.wordsShared(name).join("");
    return (
      shared !== "" &&
      wordsOf(name.replace(/^\w+:(?=\w)/, "")).every(
        (word) => word.length < 3 || FILLER.has(word) || shared.includes(word),
      )
    );
  }

  asksFor(intent: keyof typeof INTENTS): boolean {
    return !this.#words.isDisjointFrom(INTENTS[intent]);
  }

  namesTimeOfDay(): boolean {
    return /\d:\d\d|\d ?[ap]\.?m\b|\b(?:noon|midnight|o.clock|half past|quarter (?:to|past))\b/i.test(this.text);
  }

  /** Whether it gives a cell's address or a row's number. */
  namesCell(): boolean {
    return /\b[A-Z]{1,2}[1-9]\d*\b|\b[Rr]ow \d/.test(this.text);
  }

  /** Each request of the prompt on its own, without those to save or to leave things alone. */
  requests(): Prompt[] {
    return this.text
      .split(/[.;!]\s+|,? (?:and|then|also) |, /i)
      .filter((clause) => !NO_CHANGE.test(clause) && !/^(?:in|using) [^ ]+(?: [^ ]+){0,4}$/i.test(clause))
      .map((clause) => new Prompt(clause, this.background));
  }
}
