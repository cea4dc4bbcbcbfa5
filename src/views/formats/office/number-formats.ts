/** The codes that a workbook may name by number alone, as they show in American English. */
const BUILT_IN: Readonly<Record<string, string>> = {
  1: "0",
  2: "0.00",
  3: "#,##0",
  4: "#,##0.00",
  5: "$#,##0_);($#,##0)",
  6: "$#,##0_);[Red]($#,##0)",
  7: "$#,##0.00_);($#,##0.00)",
  8: "$#,##0.00_);[Red]($#,##0.00)",
  9: "0%",
  10: "0.00%",
  11: "0.00E+00",
  12: "# ?/?",
  13: "# ??/??",
  14: "m/d/yyyy",
  15: "d-mmm-yy",
  16: "d-mmm",
  17: "mmm-yy",
  18: "h:mm AM/PM",
  19: "h:mm:ss AM/PM",
  20: "h:mm",
  21: "h:mm:ss",
  22: "m/d/yyyy h:mm",
  37: "#,##0_);(#,##0)",
  38: "#,##0_);[Red](#,##0)",
  39: "#,##0.00_);(#,##0.00)",
  40: "#,##0.00_);[Red](#,##0.00)",
  45: "mm:ss",
  46: "[h]:mm:ss",
  47: "mm:ss.0",
  48: "##0.0E+0",
  49: "@",
};

export const builtInCode = (id: string): string | undefined => (Object.hasOwn(BUILT_IN, id) ? BUILT_IN[id] : undefined);

const TOKEN = /"[^"]*"|\[[^[\]]*\]|[\\_*].|general|am\/pm|./gisu;
/** A character that means something else than itself unless it is escaped. */
const MEANINGFUL = /[A-Za-z0-9#?.,%@;"\\_*[\]]/g;

const literal = (text: string): string => text.replace(MEANINGFUL, "\\$&");

/** `hasNames`: the section shows the name of a month or a day, so its language is seen. */
function spelledToken(token: string, isDate: boolean, hasNames: boolean): string {
  const [, symbol, locale = ""] = /^\[\$([^-]*)(?:-(.*))?\]$/s.exec(token) ?? [];
  if (symbol !== undefined) {
    const isSeen = /^F[48]00$/i.test(locale) || (hasNames && !/^(?:0?409|en-US|)$/i.test(locale));
    return literal(symbol) + (isSeen ? `[$-${locale.toUpperCase()}]` : "");
  }
  if (token.length > 1 && /^["\\]/.test(token)) {
    const text = literal(token[0] === '"' ? token.slice(1, -1) : token.slice(1));
    return isDate ? text.replace(/\\([.,])/g, "$1") : text;
  }
  // The width of a bracket, to line numbers up.
  if (token[0] === "_") return "";
  return token[0] === "*" ? token : token.toLowerCase();
}

/** The sections of a code, each in one spelling: `"$"0`, `\$0` and `[$$-409]0` are all `$0`. */
export function sectionsOf(code: string): string[] {
  const sections: string[][] = [[]];
  for (const token of code.match(TOKEN) ?? []) {
    if (token === ";") sections.push([]);
    else sections.at(-1)?.push(token);
  }
  return sections.map((tokens) => {
    const letters = tokens.filter((token) => token.length === 1).join("");
    const [isDate, hasNames] = [/[dmyhs]/i.test(letters), /mmm|ddd/i.test(letters)];
    const spelled = tokens.map((token) => spelledToken(token, isDate, hasNames)).join("");
    return spelled.replace(/(?<![#,\\])[#,]*#,#+0(?![0,])/, "#,##0");
  });
}

/**
 * The part of a format that a cell shows, in brackets so that `0.0` and `0.00` are not taken for one number.
 * Undefined where it shows as it would without one. A formula whose result is not stored counts as positive.
 */
export function shownFormat(
  sections: readonly string[],
  value: string | undefined,
  isText: boolean,
): string | undefined {
  const forText = sections[3] ?? sections.find((section) => /(?<!\\)@/.test(section));
  const forNumbers =
    sections.length > 1 ? sections.filter((section, at) => at < 3 && (at === 0 || section !== forText)) : sections;
  const [positive = "", negative, zero] = forNumbers;
  const number = Number(value);
  let shown: string | undefined = positive;
  if (isText) shown = forText === "@" && sections.length > 1 ? undefined : forText;
  else if (sections.some((section) => /\[[<>=]/.test(section))) shown = sections.join(";");
  else if (number === 0) shown = zero ?? positive;
  else if (number < 0 && negative !== undefined && negative !== `-${positive}`) shown = `;${negative}`;
  return shown === undefined || shown === "general" ? undefined : `(${shown})`;
}
