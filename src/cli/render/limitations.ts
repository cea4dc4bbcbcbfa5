import { type Paint, printable } from "../terminal";

export const describeLimitations = (limitations: readonly string[], paint: Paint): string[] =>
  limitations.map((sentence) => `${paint("yellow", "note:")} ${printable(sentence)}`);
