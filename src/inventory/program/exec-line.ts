export class ExecLineError extends Error {}

export interface FieldValues {
  name: string;
  icon: string | undefined;
  /** Where the entry is. */
  path: string;
}

const FILE_AND_RETIRED_CODES = "fFuUdDnNvm";

/** Splits as the specification says, and also takes the single quotes and bare backslashes that desktops accept. */
function splitWords(line: string): string[] {
  const words: string[] = [];
  const piece = /([ \t\n]+)|"((?:[^"\\]|\\.)*)"|'([^']*)'|\\(.)|([^ \t\n"'\\]+)/sy;
  let word: string | undefined;
  while (piece.lastIndex < line.length) {
    const match = piece.exec(line);
    if (!match) throw new ExecLineError("has a quote that is never closed");
    const [, space, doubleQuoted, ...literal] = match;
    if (space === undefined) {
      word = (word ?? "") + (doubleQuoted?.replace(/\\(["`$\\])/g, "$1") ?? literal.join(""));
    } else if (word !== undefined) {
      words.push(word);
      word = undefined;
    }
  }
  return word === undefined ? words : [...words, word];
}

function expandWord(word: string, values: FieldValues): string[] {
  if (word === "%i") return values.icon ? ["--icon", values.icon] : [];
  const expanded = word.replace(/%([a-zA-Z%])/g, (_, code: string) => {
    if (code === "%") return "%";
    if (code === "c") return values.name;
    if (code === "k") return values.path;
    if (code === "i" || FILE_AND_RETIRED_CODES.includes(code)) return "";
    throw new ExecLineError(`has the unknown field code %${code}`);
  });
  return expanded === "" && word !== "" ? [] : [expanded];
}

/** The command that a desktop entry's Exec value stands for when it is given no files. */
export function expandExecLine(line: string, values: FieldValues): string[] {
  const command = splitWords(line).flatMap((word) => expandWord(word, values));
  if (!command[0]) throw new ExecLineError("names no program");
  return command;
}
