import type { LogStep } from "../log/step";

export const BACKSPACE = "\b";

export type Action = Pick<LogStep, "operation" | "input" | "withheld" | "maybePassword">;

/** The text after each BackSpace has taken back the character before it. */
export function corrected(keys: readonly string[]): string {
  const kept: string[] = [];
  for (const key of keys) {
    if (key === BACKSPACE) kept.pop();
    else kept.push(key);
  }
  return kept.join("");
}

/** Keys that were typed in a row, into one field. */
export class TypedText {
  /** Characters, and BackSpace where it follows one that is still there. */
  readonly keys: string[] = [];
  /** Text that is not yet judged is treated as a password. */
  verdict: "public" | "doubtful" | "password" | undefined;
  /**
   * For this many keys, the field was seen to hold the corrected text. Otherwise a BackSpace may have removed a suggested
   * completion, or undone an automatic correction, and it stays in the log.
   */
  correctedKeys = 0;

  constructor(private readonly inMenu: boolean) {}

  get takesBackspace(): boolean {
    return corrected(this.keys) !== "";
  }

  get actions(): Action[] {
    if (this.verdict === undefined || this.verdict === "password") {
      return corrected(this.keys) ? [{ operation: "typeText", input: {}, withheld: ["text"] }] : [];
    }
    const keys = corrected(this.keys.slice(0, this.correctedKeys)) + this.keys.slice(this.correctedKeys).join("");
    const press = (key: string): Action => ({ operation: "pressKey", input: { key } });
    if (keys === " " || (this.inMenu && keys.length === 1)) return [press(keys.trim() || "space")];
    return keys
      .split(new RegExp(`(${BACKSPACE})`))
      .filter(Boolean)
      .map((text): Action => (text === BACKSPACE ? press("BackSpace") : { operation: "typeText", input: { text } }))
      .map((action) => (this.verdict === "doubtful" ? { ...action, maybePassword: true } : action));
  }
}
