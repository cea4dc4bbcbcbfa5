const PASSWORD_MANAGERS = /1password|bitwarden|dashlane|lastpass|nordpass|proton[ ._-]?pass|keepass|keychainaccess/i;
/** Too common a word to block a window's title for. */
const BY_NAME_ONLY = ["secrets"];

/**
 * The ways to read a text, whatever its case, its kinds of spaces and the form of its accents. A character without a width,
 * such as a mark of direction, may stand for a space or for nothing.
 */
function readingsOf(text: string): string[] {
  return ["", " "].map((unseen) =>
    text
      .normalize("NFKC")
      .toLowerCase()
      .replace(/\p{Cf}/gu, unseen)
      .replace(/[\s\u0085]+/g, " ")
      .trim(),
  );
}

export function namesPasswordManager(text: string): boolean {
  return readingsOf(text).some((reading) => PASSWORD_MANAGERS.test(reading));
}

/** Whether the driver must stay away from an application with these names (class, program) and window titles. */
export function isBlocked(
  names: readonly string[],
  titles: readonly string[],
  configured: readonly string[] = [],
): boolean {
  const includesAny = (texts: readonly string[], parts: readonly string[]): boolean => {
    const wanted = parts.flatMap(readingsOf).filter(Boolean);
    return wanted.length > 0 && texts.flatMap(readingsOf).some((text) => wanted.some((part) => text.includes(part)));
  };
  const all = [...names, ...titles];
  return all.some(namesPasswordManager) || includesAny(names, BY_NAME_ONLY) || includesAny(all, configured);
}
