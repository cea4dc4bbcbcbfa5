/** Markup that is safe to write. Only `html` makes it, so every other string is escaped on its way into a page. */
class Markup {
  constructor(readonly source: string) {}
}

export type Html = Markup;
export type Content = Html | string | number | false | null | undefined | readonly Content[];

/** Characters that would be invisible, or would reorder the text around them. */
const UNSEEN = /(?![\n\t])[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]/gu;
const spelledOut = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(sourceOf).join("");
  if (content === false || content === null || content === undefined) return "";
  return Bun.escapeHTML(String(content).replace(UNSEEN, spelledOut));
}

/** Values may stand in text or in a quoted attribute. */
export function html(parts: readonly string[], ...values: Content[]): Html {
  return new Markup(parts.reduce((source, part, at) => source + sourceOf(values[at - 1]) + part));
}
