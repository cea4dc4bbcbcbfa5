import { createInterface } from "node:readline";
import { within } from "../../core/within";

/** The lines that the person types where rea was started. */
export class TerminalInput implements Disposable {
  /** Whether somebody can answer a question there. */
  readonly isAttended = process.stdin.isTTY === true;
  private readonly reader = createInterface({ input: process.stdin, terminal: false });
  private readonly lines: string[] = [];
  private isOver = false;
  private changed = Promise.withResolvers<void>();

  constructor() {
    this.reader.on("line", (line) => {
      this.lines.push(line);
      this.changed.resolve();
    });
    const end = (): void => {
      this.isOver = true;
      this.changed.resolve();
    };
    // A closed terminal, and the stdin that nohup leaves, cannot be read at all.
    this.reader.on("close", end).on("error", end);
  }

  /** Undefined at the end of the input. A wait that `signal` ends loses no line. */
  async next(signal: AbortSignal): Promise<string | undefined> {
    while (this.lines.length === 0 && !this.isOver) {
      this.changed = Promise.withResolvers();
      await within(Number.POSITIVE_INFINITY, this.changed.promise, signal);
    }
    return this.lines.shift();
  }

  /** A line that is typed after `ask`, so that a stray Enter from before answers nothing. */
  answer(ask: () => void, signal: AbortSignal): Promise<string | undefined> {
    this.lines.length = 0;
    ask();
    return this.next(signal);
  }

  /** An answer that the terminal does not show. */
  async unseen(ask: () => void, signal: AbortSignal): Promise<string | undefined> {
    const stty = (setting: string) => Bun.spawnSync(["stty", setting], { stdin: "inherit" }).success;
    if (!stty("-echo")) return undefined;
    try {
      return await this.answer(ask, signal);
    } finally {
      stty("echo");
    }
  }

  [Symbol.dispose](): void {
    this.reader.close();
    process.stdin.destroy();
  }
}
