import { BadField } from "../fields";

export type Literal = string | number | boolean | null | Literal[];

/** A statement such as `pyautogui.click(10, y=20)`. */
export interface PythonCall {
  name: string;
  positional: Literal[];
  named: Map<string, Literal>;
}

const MAX_SOURCE_CHARACTERS = 200_000;
const MAX_DEPTH = 4;

const BLANK = /(?:[ \t]|\\\r?\n|#.*)*/y;
const BLANK_IN_BRACKETS = /(?:\s|\\\r?\n|#.*)*/y;
const STATEMENT_END = /[;\r\n]|$/y;
const NAME = /[a-z_]\w*(?:\.[a-z_]\w*)*/iy;
const KEYWORD = /([a-z_]\w*)\s*=/iy;
const NUMBER = /[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?/iy;
const OPENING_QUOTE = /([ru]?)("""|'''|"|')/iy;
/** Statements that scripts open with, and that do nothing on the screen. */
const PREAMBLE = /import [\w., ]+|from [\w.]+ import [\w*, ]+|pyautogui\.(?:FAILSAFE|PAUSE) *= *[\w.]+/y;
/** pyautogui's names for the curves of a movement, which is the one argument that is no literal. */
const TWEEN = /pyautogui\.(?:linear|ease\w+)/y;
const CONSTANTS = new Map(Object.entries({ True: true, False: false, None: null }));
const ESCAPE = /\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|U(000[\da-fA-F]{5}|0010[\da-fA-F]{4})|([0-7]{1,3})|(.))/gs;
// biome-ignore format: a packed list
const ESCAPED = new Map(Object.entries({
  n: "\n", t: "\t", r: "\r", b: "\b", a: "\x07", f: "\f", v: "\v", "\\": "\\", "'": "'", '"': '"', "\n": "",
}));

function unescaped(body: string): string {
  return body.replace(ESCAPE, (whole, byte, unit, point, octal, other) => {
    if (other !== undefined) return ESCAPED.get(other) ?? whole;
    return String.fromCodePoint(octal ? Number.parseInt(octal, 8) : Number.parseInt(byte ?? unit ?? point, 16));
  });
}

class Scanner {
  #at = 0;

  constructor(private readonly source: string) {}

  get ended(): boolean {
    return this.#at >= this.source.length;
  }

  take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#at;
    const match = pattern.exec(this.source);
    if (match) this.#at = pattern.lastIndex;
    return match;
  }

  takeText(text: string): boolean {
    const found = this.source.startsWith(text, this.#at);
    if (found) this.#at += text.length;
    return found;
  }

  expected(what: string): never {
    const line = this.source.slice(0, this.#at).split("\n").length;
    const found = this.ended ? "the end" : JSON.stringify(this.source.slice(this.#at, this.#at + 20));
    const rule = "Only calls with literal arguments are understood, and nothing is run as Python";
    throw new BadField("", `line ${line}: expected ${what}, and found ${found}. ${rule}`);
  }

  /** The text up to `quote`, as it is written. */
  quoted(quote: string): string {
    const start = this.#at;
    while (!this.takeText(quote)) {
      if (this.ended) this.expected(`a closing ${quote}`);
      this.#at += this.source[this.#at] === "\\" ? 2 : 1;
    }
    return this.source.slice(start, this.#at - quote.length);
  }

  /** Calls `member` for each member of a list whose opening bracket has been taken. */
  members(closing: string, member: () => void): void {
    for (this.take(BLANK_IN_BRACKETS); !this.takeText(closing); this.take(BLANK_IN_BRACKETS)) {
      member();
      this.take(BLANK_IN_BRACKETS);
      if (this.takeText(closing)) return;
      if (!this.takeText(",")) this.expected(`, or ${closing}`);
    }
  }

  literal(depth = 0): Literal {
    this.take(BLANK_IN_BRACKETS);
    const [, prefix = "", quote] = this.take(OPENING_QUOTE) ?? [];
    if (quote) return /r/i.test(prefix) ? this.quoted(quote) : unescaped(this.quoted(quote));
    const number = this.take(NUMBER);
    if (number) return Number(number[0]);
    for (const [name, value] of CONSTANTS) if (this.takeText(name)) return value;
    if (this.take(TWEEN)) return null;
    const closing = depth < MAX_DEPTH && ((this.takeText("[") && "]") || (this.takeText("(") && ")"));
    if (!closing) this.expected("a number, a string or a list");
    const members: Literal[] = [];
    this.members(closing, () => members.push(this.literal(depth + 1)));
    return members;
  }

  call(): PythonCall {
    const name = this.take(NAME)?.[0] ?? this.expected("a call such as pyautogui.click(10, 20)");
    const call: PythonCall = { name, positional: [], named: new Map() };
    this.take(BLANK);
    if (!this.takeText("(")) this.expected(`( after ${name.slice(0, 40)}`);
    this.members(")", () => {
      const keyword = this.take(KEYWORD)?.[1];
      if (keyword) call.named.set(keyword, this.literal());
      else if (this.takeText("*")) call.positional.push(...[this.literal()].flat());
      else call.positional.push(this.literal());
    });
    return call;
  }
}

/** Reads Python source that is nothing but imports, comments, and calls with literal arguments. */
export function readPythonCalls(source: string): PythonCall[] {
  if (source.length > MAX_SOURCE_CHARACTERS) throw new BadField("", `is over ${MAX_SOURCE_CHARACTERS} characters`);
  const scanner = new Scanner(source);
  const calls: PythonCall[] = [];
  for (scanner.take(BLANK_IN_BRACKETS); !scanner.ended; scanner.take(BLANK_IN_BRACKETS)) {
    if (!scanner.take(PREAMBLE)) calls.push(scanner.call());
    scanner.take(BLANK);
    if (!scanner.take(STATEMENT_END)) scanner.expected("the end of the statement");
  }
  return calls;
}
