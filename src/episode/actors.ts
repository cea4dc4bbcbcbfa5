import { failure, messageOf, refusal } from "../core/errors";
import type { ProgressUpdate } from "../core/progress";
import { within } from "../core/within";
import type { Desktop } from "../desktop/desktop";
import { runScript, type Script } from "../desktop/script";
import { stdout } from "../host/standard-streams";
import type { Actor } from "./play";
import type { Conditions } from "./setup";

export const nobody: Actor = async () => {};

/** A trusted script or an action log. Either runs as a process of its own, which the time limit can end. */
export function scripted(script: Script, { scriptTimeoutSeconds }: Pick<Conditions, "scriptTimeoutSeconds">): Actor {
  return ({ desktop }, { signal }) => runScript(desktop, script, signal, scriptTimeoutSeconds);
}

/**
 * A trusted command on the host, refused now if it does not exist. Its stdout joins stderr when the result on stdout is
 * being read by a program.
 */
export function command(words: readonly string[]): (prompt: string | undefined) => Actor {
  const [program = ""] = words;
  if (program !== "rea" && !Bun.which(program)) {
    const message = `The command ${program} was not found, or is not executable.`;
    throw refusal("command_not_found", message, "Give its path, or put its interpreter first: -- bash ./solve.sh");
  }
  return (prompt) =>
    async (environment, { signal }) => {
      let child: Bun.Subprocess;
      try {
        child = Bun.spawn([...words], {
          env: { ...environment.desktop.env, REA_PROMPT: prompt },
          stdio: ["inherit", stdout.isTTY ? "inherit" : 2, "inherit"],
        });
      } catch (error) {
        throw failure("command_failed", `${program} did not start: ${messageOf(error)}`, "Check its first line.");
      }
      try {
        await within(Number.POSITIVE_INFINITY, child.exited, signal);
      } finally {
        child.kill("SIGTERM");
        await within(2000, child.exited);
      }
      signal.throwIfAborted();
      if (child.exitCode === 0) return;
      const how = child.signalCode ? `was ended by ${child.signalCode}` : `exited with status ${child.exitCode}`;
      const cause = await environment.application.fault(signal);
      throw cause ?? failure("command_failed", `${program} ${how}, so nothing was graded.`, "Make it exit with 0.");
    };
}

/** A person, who finishes by pressing Enter or by quitting the application. */
export function person(options: { invitation(desktop: Desktop): ProgressUpdate; untilEndOfInput?: boolean }): Actor {
  return async ({ desktop, application }, { signal, progress }) => {
    progress(options.invitation(desktop));
    const over = new AbortController();
    const { promise: entered, resolve } = Promise.withResolvers<void>();
    process.stdin.once("data", resolve);
    if (options.untilEndOfInput) process.stdin.once("end", resolve);
    try {
      await Promise.race([entered, application.ended(AbortSignal.any([signal, over.signal]))]);
    } finally {
      over.abort();
      process.stdin.off("data", resolve).off("end", resolve).pause();
    }
  };
}
