const UNSAVED_MARKS = /[*•●]|[[(](modified|changed|unsaved|edited)[\])]|\[\*?\]| [-–—] (modified|edited)$/gi;
const MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?";
/** What differs between two runs that do the same: the day, the time, the host, and where the home lies. */
const PASSING = [
  /\b\d+([-/.:]\d+){2,}\b|\b\d+:\d\d\b|\b\d+ ?%/g,
  new RegExp(
    `\\b(\\d+(st|nd|rd|th|\\.)? )?${MONTH}\\.?,? \\d+\\b(, \\d+)?|\\b\\d+(st|nd|rd|th|\\.)? ${MONTH}\\b`,
    "gi",
  ),
  /\b((mon|tues|wednes|thurs|fri|satur|sun)day|today|yesterday|mon|tue|wed|thu|fri|sat|sun|[ap]m)\b/gi,
  /\w+@[\w.-]+(?=:)|\(on [\w.-]+\)/g,
  /~(?=\/|\)|$)|\/home\/[^/\s)]+|\/\S*\/home\b/g,
];

function tidy(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

function unmarked(title: string): string {
  return tidy(title.replace(UNSAVED_MARKS, ""));
}

function lasting(title: string): string {
  // The mark of unsaved work may take the place of a dash.
  const words = unmarked(title).replace(/ [-–—](?= )/g, "");
  return tidy(PASSING.reduce((rest, passing) => rest.replace(passing, "\0"), words));
}

/** Whether two titles or names are the same but for a mark of unsaved work. */
export function isSameTitle(first: string, second: string): boolean {
  return unmarked(first) === unmarked(second);
}

/** Whether one title or name could be the other on another day or machine. */
export function isAlikeTitle(first: string, second: string): boolean {
  return lasting(first) === lasting(second);
}

/** Whether at least half of the shorter title's words are in the other. */
export function sharesWords(first: string, second: string): boolean {
  const wordsOf = (title: string) => new Set(title.toLowerCase().match(/[\p{L}\p{N}]+/gu));
  const [some, others] = [wordsOf(first), wordsOf(second)];
  return some.intersection(others).size * 2 >= Math.min(some.size, others.size);
}
