const PLACEHOLDER = 'r"""{}"""';

/** A Python file with `value` in place of its empty block of JSON. That is ASCII, and never holds three quotes in a row. */
export function withJson(template: string, value: unknown, indent = 0): string {
  const ascii = JSON.stringify(value, null, indent).replace(
    /[\u007f-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return template.replace(PLACEHOLDER, () => `r"""${ascii}"""`);
}
