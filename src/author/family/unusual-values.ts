import { sizeOf, valueAtIndex } from "../../bundle/variants/values";
import type { Candidate } from "./candidate";

/** A value that is no plain words, by what makes it so: each sign in it, and the sign that starts it. */
export const odditiesOf = (value: string): string[] =>
  [...value.matchAll(/[^A-Za-z ]/g)].map(({ 0: sign, index }) => {
    const kind = /\d/.test(sign) ? "0" : /[\p{L}\p{Cs}]/u.test(sign) ? "é" : sign;
    return index === 0 ? `^${kind}` : kind;
  });

/** What an application may treat in a way of its own: signs, zeros that it drops, decimals that it rounds, a short day or month. */
const TRAITS: Record<Candidate["kind"], (value: string) => string[]> = {
  text: odditiesOf,
  number: (value) => [`${/\.(\d*?)0*$/.exec(value)?.[1]?.length ?? 0} decimals`],
  date: (value) => [`month ${value[5] === "0"}`, `day ${value[8] === "0"}`],
};

const longestOf = (texts: readonly string[]): string =>
  texts.reduce((longest, text) => (text.length > longest.length ? text : longest), "");

/**
 * Enough values to have each trait that the lowest and the highest lack, and the longest text. No order of the alphabet
 * puts those at an end.
 */
export function unlikeTheEnds(parameter: Candidate & { parts: string[][] }): string[] {
  const { kind, parts, demonstrated } = parameter;
  const played = [demonstrated, valueAtIndex(parameter, 0), valueAtIndex(parameter, sizeOf(parameter) - 1)];
  const met = new Set(played.flatMap(TRAITS[kind]));
  const isNew = (value: string) => TRAITS[kind](value).filter((trait) => !met.has(trait) && met.add(trait)).length > 0;
  const unlike = parts.length === 1 ? parts.flat().filter(isNew) : [];
  const longest = parts.map(longestOf).join("");
  return kind === "text" && longest.length > longestOf([...played, ...unlike]).length ? [...unlike, longest] : unlike;
}
