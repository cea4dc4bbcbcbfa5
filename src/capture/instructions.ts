import { OWN_CHECKPOINTS } from "../capture-format/state";

export type Instruction =
  | { kind: "stop" | "end_of_input" }
  | { kind: "checkpoint"; name: string }
  | { kind: "refused"; name: string; reason: "reserved" | "repeated" | "too_long" };

const MAX_WAITING = 16;
export const MAX_NAME_LENGTH = 200;
const MAX_LINE_LENGTH = 4096;

async function* linesOf(input: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let rest = "";
  for await (const chunk of input) {
    const lines = (rest + decoder.decode(chunk, { stream: true })).split("\n");
    rest = (lines.pop() ?? "").slice(0, MAX_LINE_LENGTH);
    yield* lines;
  }
  if (rest !== "") yield rest;
}

/** The lines of stdin, in order, as instructions. Reading pauses while 16 wait. */
export class Instructions {
  /** Null is the end of the input. */
  private readonly lines: (string | null)[] = [];
  private readonly names = new Set<string>();
  private resume: (() => void) | undefined;

  constructor(input: AsyncIterable<Uint8Array>, onLine: () => void) {
    const push = (line: string | null): void => {
      this.lines.push(line);
      onLine();
    };
    const read = async (): Promise<void> => {
      for await (const line of linesOf(input)) {
        push(line);
        while (this.lines.length >= MAX_WAITING) {
          await new Promise<void>((resolve) => {
            this.resume = resolve;
          });
        }
      }
    };
    // An input that breaks has ended too.
    void Promise.allSettled([read()]).then(() => push(null));
  }

  get waiting(): boolean {
    return this.lines.length > 0;
  }

  take(): Instruction | undefined {
    const next = this.lines.shift();
    this.resume?.();
    if (next === null) return { kind: "end_of_input" };
    const line = next?.trim();
    if (line === undefined) return undefined;
    if (line === "stop") return { kind: "stop" };
    const name = line.replace(/^checkpoint(\s+|$)/, "") || this.unusedName();
    if (name.length > MAX_NAME_LENGTH)
      return { kind: "refused", name: name.slice(0, MAX_NAME_LENGTH), reason: "too_long" };
    if (OWN_CHECKPOINTS.includes(name)) return { kind: "refused", name, reason: "reserved" };
    if (this.names.has(name)) return { kind: "refused", name, reason: "repeated" };
    this.names.add(name);
    return { kind: "checkpoint", name };
  }

  private unusedName(): string {
    let number = this.names.size + 1;
    while (this.names.has(`checkpoint-${number}`)) number++;
    return `checkpoint-${number}`;
  }
}
