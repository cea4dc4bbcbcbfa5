export function listed(items: readonly string[], atMost = 10): string {
  const more = items.length - atMost;
  return items.slice(0, atMost).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/** Text as one line of valid Unicode. */
export function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\p{Cs}\u2028\u2029\ufeff\ufffe\uffff]/gu, (character) =>
    character === "\n" ? "\\n" : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Text that Markdown shows as it is, anywhere in a line but at its start. */
export function markdownText(text: string): string {
  return oneLine(text).replace(/[\\`*_[\]<>&|~#$]/g, "\\$&");
}

export function markdownCode(text: string): string {
  const line = oneLine(text);
  const fence = "`".repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  const padding = /^[` ]|[` ]$/.test(line) && line.trim() !== "" ? " " : "";
  return line === "" ? "" : fence + padding + line + padding + fence;
}

export const jsonFile = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
