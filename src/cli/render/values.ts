import { printable } from "../terminal";

/** At most `width` characters of a text, starting at `from`, made printable. */
export function excerpt(text: string, width: number, from = 0): string {
  const rest = from > 0 ? `…${text.slice(from)}` : text;
  return printable(rest.length > width ? `${rest.slice(0, width - 1)}…` : rest);
}
