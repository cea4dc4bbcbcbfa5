const PASSWORD_MANAGERS = /1password|bitwarden|dashlane|lastpass|nordpass|proton[ ._-]?pass|keepass|keychainaccess/i;
/** Too common a word to block a window's title for. */
const BY_NAME_ONLY = ["secrets"];

export function namesPasswordManager(text: string): boolean {
  return PASSWORD_MANAGERS.test(text);
}

/** Whether the driver must stay away from an application with these names (class, program) and window titles. */
export function isBlocked(
  names: readonly string[],
  titles: readonly string[],
  configured: readonly string[] = [],
): boolean {
  const includesAny = (texts: readonly string[], parts: readonly string[]): boolean =>
    texts.some((text) => parts.some((part) => text.toLowerCase().includes(part.toLowerCase())));
  const all = [...names, ...titles];
  return all.some(namesPasswordManager) || includesAny(names, BY_NAME_ONLY) || includesAny(all, configured);
}
