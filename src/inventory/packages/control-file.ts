/** Field names are in lower case. The lines of a folded value are joined by newlines. */
export type Stanza = ReadonlyMap<string, string>;

/** Reads Debian's deb822 syntax. */
export function parseStanzas(text: string): Stanza[] {
  const stanzas: Map<string, string>[] = [];
  let current: Map<string, string> | undefined;
  let field = "";
  for (const line of text.split(/\r?\n/)) {
    if (line.startsWith("#")) continue;
    if (line === "") current = undefined;
    else if (/^\s/.test(line)) current?.set(field, `${current.get(field)}\n${line.trim().replace(/^\.$/, "")}`);
    else if (line.includes(":")) {
      if (!current) {
        current = new Map();
        stanzas.push(current);
      }
      field = line.slice(0, line.indexOf(":")).trim().toLowerCase();
      current.set(field, line.slice(line.indexOf(":") + 1).trim());
    }
  }
  return stanzas;
}
