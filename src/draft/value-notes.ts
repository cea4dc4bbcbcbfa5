import { isSwitch } from "../checks/sameness/preferences";
import { show } from "../checks/wording";
import { type Note, note } from "./notes";
import type { Requirement } from "./study";
import { holdsWords, Typed, valuesStatedIn } from "./values/typed";

const MOST_VALUE_NOTES = 20;

/**
 * Holds the checked values against the prompt, both ways. It only warns. `typed` is what the demonstration typed, and
 * `isInSeed` tells a text that the agent can read for itself.
 */
export function valueNotes(
  prompt: string,
  requirements: readonly Requirement[],
  typed: Typed,
  isInSeed: (text: string) => boolean,
): Note[] {
  if (prompt === "") return [];
  const stated = new Typed(valuesStatedIn(prompt));
  const isKnowable = (text: string): boolean =>
    isSwitch(text) || holdsWords(prompt, text) || stated.in(text).length > 0 || text.startsWith("=") || isInSeed(text);
  const unstated = requirements.flatMap(({ file, values, isInDocument }) => {
    const entered = values.flatMap((value) => {
      const isWording = isInDocument && values.length === 1 && stated.in(value).length + typed.in(value).length === 0;
      return isWording ? (value.match(/[\p{L}\d.]*[\p{L}\d]/gu) ?? []) : typed.in(value);
    });
    const unknowable = [...new Set(entered)].filter((text) => !isKnowable(text));
    return unknowable.map((text) => note("value_not_stated", { file, what: show(text) }));
  });
  const checked = new Set(
    requirements
      .flatMap(({ file, values, words, replaced = [] }) => [file, ...values, ...replaced, ...words])
      .flatMap((value) => stated.in(value)),
  );
  // A quoted label, such as a check box's, is answered by the setting that it sets.
  const isLabel = (text: string): boolean =>
    /\p{L}/u.test(text) && requirements.some(({ isInDocument, values }) => !isInDocument && values.some(isSwitch));
  const unchecked = stated.texts
    .filter((text) => !checked.has(text) && !isLabel(text) && !isInSeed(text))
    .map((text) => note("stated_value_unchecked", { what: show(text) }));
  return [...unstated.slice(0, MOST_VALUE_NOTES), ...unchecked];
}
