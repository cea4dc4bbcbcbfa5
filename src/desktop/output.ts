import { constants } from "node:os";

export const TAIL_CHARACTERS = 8192;
const QUOTED_CHARACTERS = 1500;
const MAX_LINE_CHARACTERS = 1 << 20;

/** What a program has written so far. It is always read, so that the program never blocks on it. */
export interface Output {
  tail(): string;
  ended: Promise<void>;
}

export function follow(stream: ReadableStream<Uint8Array>, onLine?: (line: string) => void): Output {
  let tail = "";
  const read = async (): Promise<void> => {
    const decoder = new TextDecoder();
    let partial = "";
    for await (const chunk of stream) {
      const text = decoder.decode(chunk, { stream: true });
      tail = (tail + text).slice(-TAIL_CHARACTERS);
      if (!onLine) continue;
      const lines = (partial + text).split("\n");
      partial = (lines.pop() ?? "").slice(0, MAX_LINE_CHARACTERS);
      for (const line of lines) onLine(line);
    }
  };
  // A connection that is reset ends the output like one that is closed.
  return { tail: () => tail.trim(), ended: read().catch(() => {}) };
}

/** How a program ended, from its status as a shell gives it, or null when its desktop ended first. */
export function describeStatus(status: number | null | undefined): string {
  if (typeof status !== "number") return "lost its desktop";
  const signal = Object.entries(constants.signals).find(([, number]) => number === status - 128)?.[0];
  return signal ? `was ended by ${signal}` : `exited with status ${status}`;
}

export const describeStderr = (stderr: string): string =>
  stderr ? `Its stderr ends:\n${stderr.slice(-QUOTED_CHARACTERS)}` : "Its stderr is empty.";
