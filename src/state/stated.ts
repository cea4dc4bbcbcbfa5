/** The texts in a task, or in several: prompts, files, places and values. */
export function statedBy(task: unknown): string {
  if (typeof task === "string") return task.replaceAll("~1", "/");
  return typeof task === "object" && task !== null ? Object.values(task).map(statedBy).join("\n") : "";
}

const [WORD_START, WORD_END] = [String.raw`(?<![\p{L}\p{N}_.-])`, String.raw`(?![\p{L}\p{N}_-]|\.\w)`];

/** Whether a prompt uses a word as a name. "Change the room" says nothing of `room.txt`, and "save it as room" does. */
export function givesName(prompt: string, name: string): boolean {
  if (name === "" || !prompt.toLowerCase().includes(name.toLowerCase())) return false;
  const word = `${WORD_START}${RegExp.escape(name)}${WORD_END}`;
  const before = String.raw`["'“‘„«\x60/]|\b(?:as|names?d?|called|titled|into|file|folder|document|(?:name|call) it|(?:rename|move|copy|save|export)\b[^.,;]* to)\s+`;
  const after = String.raw`/|\s+(?:file|folder|directory|document|spreadsheet|page|note)\b`;
  return new RegExp(`(?:${before})${word}|${word}(?:${after})`, "iu").test(prompt);
}

const TYPE_NAMES: Record<string, string> = {
  ".docx": "word",
  ".xlsx": "excel",
  ".pptx": "powerpoint",
  ".md": "markdown",
  ".txt": "(?:as|plain) text",
  ".jpg": "jpeg",
  ".htm": "html",
  ".html": "web page",
};

/** Whether a prompt asks for a file of this extension, as "export it as a PDF" does. */
export function asksForType(prompt: string, extension: string): boolean {
  if (extension.length < 3 || !/\b(?:export|save|print|convert|render|write)/i.test(prompt)) return false;
  const names = [RegExp.escape(extension.slice(1)), TYPE_NAMES[extension.toLowerCase()] ?? []].flat();
  return new RegExp(`${WORD_START}\\.?(?:${names.join("|")})s?${WORD_END}`, "iu").test(prompt);
}

export const speaksOfManyFiles = (prompt: string): boolean =>
  /\b(?:all|every\w*|each|both|others?|files|documents|pages|notes|pictures|photos|images|folders?|project)\b/i.test(
    prompt.replace(/^In [^,]*,/, ""),
  );

/** What a prompt quotes, and its numbers and proper names. */
export function valuesIn(prompt: string): RegExp[] {
  const found = prompt.matchAll(/["“]([^"”]+)["”]|(?<=[^.!?] )\p{Lu}[\p{L}\p{N}_-]+|\d[\d.:/-]*\d/gu);
  const values = new Set(found.map(([whole, quoted]) => quoted ?? whole));
  return [...values].map((value) => new RegExp(`(?<![\\p{L}\\p{N}])${RegExp.escape(value)}(?![\\p{L}\\p{N}])`, "gu"));
}
