/** The lower-case words of a sentence or of a name in any convention: `showLineNumbers`, `side-pane`, `XMLFile2`. */
export function wordsOf(text: string): string[] {
  return (text.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lo}+/gu) ?? []).map((word) => word.toLowerCase());
}

export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** Drops the common English endings, so that "numbers", "numbered" and "numbering" are one word. */
export function stem(word: string): string {
  const bare = word
    .replace("colour", "color")
    .replace(/(?<=...)ies$/, "y")
    .replace(/(?<=..[^s])s$/, "")
    .replace(/(?<=...)(ing|ed|e)$/, "");
  return bare.replace(/([b-df-hj-np-tv-z])\1$/, "$1");
}

/** Words that say nothing about which value or setting is meant. */
export const FILLER = wordSet(`
  a an the and or but also then so that this these those it its is are be as at by for from in into of on off to with
  without not no yes true false all each every any one same new next time way please make set turn change add put use
  save open close quit keep leave create write file value type name named called text item entry data default
  show hide enable disable enabled disabled visible hidden switch should when them their my your
`);
