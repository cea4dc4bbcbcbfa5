import { isSwitch } from "../checks/sameness/preferences";
import { show } from "../checks/wording";
import type { Note } from "./notes";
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
  const unstated = requirements.flatMap(({ file, values, isInDocument }) => {
    const entered = values.flatMap((value) => {
      const isWording = isInDocument && values.length === 1 && stated.in(value).length === 0;
      return typed.in(value).length > 0
        ? typed.in(value)
        : isWording
          ? (value.match(/[\p{L}\d.]*[\p{L}\d]/gu) ?? [])
          : [];
    });
    return [...new Set(entered)]
      .filter(
        (text) =>
          !isSwitch(text) &&
          !holdsWords(prompt, text) &&
          stated.in(text).length === 0 &&
          !text.startsWith("=") &&
          !isInSeed(text),
      )
      .map((text): Note => {
        const message = `The check on ${file} asks for ${show(text)}, which is in neither the prompt nor the seed. State it in the prompt.`;
        return { code: "value_not_stated", file, message };
      });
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
    .map(
      (text): Note => ({
        code: "stated_value_unchecked",
        message: `The prompt states ${show(text)}, but no check asks for it.`,
      }),
    );
  return [...unstated.slice(0, MOST_VALUE_NOTES), ...unchecked];
}
