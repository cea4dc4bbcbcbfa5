import { isatty } from "node:tty";
import { errnoOf, messageOf } from "../core/errors";
import { ExitStatus } from "../core/exit-status";

/** In place of `process.stdout` and `process.stderr`, which take up to 12 ms to load. A write never blocks or throws. */
export interface StandardStream {
  isTTY: boolean;
  write(text: string): void;
  /** Resolves when what was written has been taken, or lost. */
  drained(): Promise<unknown>;
}

function standardStream(descriptor: number, file: Bun.BunFile, onLoss?: (error: unknown) => void): StandardStream {
  let sink: Bun.FileSink | undefined;
  let writing: Promise<unknown> = Promise.resolve();
  let isBroken = false;
  const failed = (error: unknown): void => {
    if (isBroken) return;
    isBroken = true;
    // A reader that has gone (a closed pipe or terminal) is no error, and must not cut a command's clean-up short.
    if (errnoOf(error) === "EPIPE" || errnoOf(error) === "EIO") return;
    onLoss?.(error);
    process.once("exit", () => process.exit(ExitStatus.failed));
  };
  return {
    isTTY: isatty(descriptor),
    drained: () => writing,
    write(text) {
      if (isBroken) return;
      try {
        sink ??= file.writer();
        writing = Promise.all([sink.write(text), sink.flush()]).catch(failed);
      } catch (error) {
        failed(error);
      }
    },
  };
}

export const stderr = standardStream(2, Bun.stderr);
export const stdout = standardStream(1, Bun.stdout, (error) =>
  stderr.write(`error: cannot write the result: ${messageOf(error)}\n`),
);
