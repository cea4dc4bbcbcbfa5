import { messageOf } from "../core/errors";

export type Variables = Readonly<Record<string, string | undefined>>;

export interface ProgramOptions {
  timeoutMs: number;
  env?: Variables;
  cwd?: string;
  stdin?: string | Uint8Array;
  signal?: AbortSignal;
}

/** `exited` carries any exit code. The other outcomes mean that the program gave no answer. */
export type ProgramResult =
  | { outcome: "exited"; exitCode: number; stdout: Buffer; stderr: string }
  | { outcome: "not_started" | "timed_out" | "killed"; reason: string };

/** Runs an outside program without a shell. Past its time limit, or on `signal`, its whole process group is killed. */
export async function runProgram(command: readonly string[], options: ProgramOptions): Promise<ProgramResult> {
  let child: Bun.Subprocess<"ignore" | Uint8Array, "pipe", "pipe">;
  try {
    child = Bun.spawn([...command], {
      env: options.env ?? process.env,
      cwd: options.cwd,
      stdin: options.stdin === undefined ? "ignore" : Buffer.from(options.stdin),
      stdout: "pipe",
      stderr: "pipe",
      detached: true,
    });
  } catch (error) {
    return { outcome: "not_started", reason: messageOf(error) };
  }

  const { promise: givenUp, resolve: giveUp } = Promise.withResolvers<ProgramResult>();
  const stop = (outcome: "timed_out" | "killed", reason: string): void => {
    try {
      process.kill(-child.pid, "SIGKILL");
    } catch {
      // The group is already gone.
    }
    giveUp({ outcome, reason: `${command[0]} ${reason}` });
  };
  const cancel = (): void => stop("killed", "was cancelled");
  const timer = setTimeout(stop, options.timeoutMs, "timed_out", `did not finish in ${options.timeoutMs / 1000} s`);
  options.signal?.addEventListener("abort", cancel);
  if (options.signal?.aborted) cancel();

  const finished = Promise.all([
    new Response(child.stdout).arrayBuffer(),
    new Response(child.stderr).text(),
    child.exited,
  ]).then(
    ([stdout, stderr, exitCode]): ProgramResult =>
      child.signalCode
        ? { outcome: "killed", reason: `${command[0]} was ended by ${child.signalCode}` }
        : { outcome: "exited", exitCode, stdout: Buffer.from(stdout), stderr },
  );
  try {
    return await Promise.race([givenUp, finished]);
  } finally {
    clearTimeout(timer);
    options.signal?.removeEventListener("abort", cancel);
  }
}

/** The command that starts this same rea, compiled or from source. */
export function selfCommand(): string[] {
  return Bun.main.startsWith("/$bunfs/") ? [process.execPath] : [process.execPath, ...process.execArgv, Bun.main];
}
