import { sameNumber } from "../views/numerals";

const GROUPED_NUMERAL = /^[+-]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?$/;

function plain(answer: string): string {
  const text = answer.normalize("NFC").toLowerCase().replace(/\s+/g, " ").trim();
  const bare = text.replace(/(?<=\S) ?[.。]$/, "").replace(/^−/, "-");
  return GROUPED_NUMERAL.test(bare) ? bare.replaceAll(",", "") : bare;
}

/** Case, spacing and a final full stop do not count, and `1,250.50` is `1250.5`. Nothing else may stand beside the answer. */
export function isSameAnswer(given: string, right: string): boolean {
  return plain(given) === plain(right) || sameNumber(plain(given), plain(right));
}

const WORD = /[+-]?\d+(?:[.,]\d+)*(?![\p{L}\p{N}])|[\p{L}\p{N}\p{M}]+/gu;
/** These scripts put no space between words. */
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/u;
const OR_FOLLOWS = /^["'”’]?(?:, [^,.?!]{1,30})*,? or (?!not\b)/;
const OR_PRECEDES = /\bor ["'“‘]?$/;

/** Whether a prompt holds an answer, other than as one of several that it offers, as "yes or no" does. */
export function givesAway(prompt: string, answer: string): boolean {
  const [text, wanted] = [prompt.normalize("NFC").toLowerCase().replace(/\s+/g, " "), plain(answer)];
  const edge = UNSPACED.test(wanted) ? "[]" : "[\\p{L}\\p{N}]";
  const spelled = new RegExp(`(?<!${edge}|\\d[.,])${RegExp.escape(wanted)}(?!${edge}|[.,]\\d)`, "gu");
  const numbers = [...text.matchAll(WORD)].filter(([word]) => sameNumber(plain(word), wanted));
  return [...text.matchAll(spelled), ...numbers].some(
    ({ 0: found, index }) =>
      !OR_FOLLOWS.test(text.slice(index + found.length)) && !OR_PRECEDES.test(text.slice(0, index)),
  );
}
