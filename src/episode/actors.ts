import { asReaError, failure, messageOf, refusal } from "../core/errors";
import { type ProgressUpdate, QUIET_JOB } from "../core/progress";
import { within } from "../core/within";
import type { Desktop } from "../desktop/desktop";
import { DEFAULT_SCRIPT_TIMEOUT_SECONDS, isActionLog, runScript, type Script } from "../desktop/script";
import { desktopAccessOf } from "../driver/desktop-access";
import type { DriverOptions } from "../driver/driver";
import type { ReplayOptions } from "../driver/log/replay";
import type { ReplayStep } from "../driver/log/step";
import { stdout } from "../host/standard-streams";
import type { Actor } from "./play";
import type { Conditions } from "./setup";

export const nobody: Actor = async () => {};

type Terms = Pick<Conditions, "scriptTimeoutSeconds" | "passwords">;
type Hearers = Pick<DriverOptions, "listeners"> & Pick<ReplayOptions, "onSent">;

/** A trusted script, which runs as a process of its own, or an action log. */
export function scripted(script: Script, terms: Terms, hearers: Hearers = {}): Actor {
  return async (environment, job) => {
    if (!isActionLog(script)) {
      await runScript(environment.desktop, script, job.signal, terms.scriptTimeoutSeconds);
      return environment.application.noteInput();
    }
    const { readActionLog } = await import("../driver/log/action-log");
    return replayed(readActionLog(script.path), terms, hearers)(environment, job);
  };
}

/** The steps of an action log, played in this process. One that finds the desktop otherwise than logged is `replay_astray`. */
export function replayed(steps: readonly ReplayStep[], terms: Terms, { listeners, onSent }: Hearers = {}): Actor {
  return async ({ desktop }, { signal }) => {
    const [{ Driver }, { replay }] = await Promise.all([import("../driver/driver"), import("../driver/log/replay")]);
    using driver = new Driver({ ...desktopAccessOf(desktop.env), ...desktop.address }, { listeners });
    const seconds = terms.scriptTimeoutSeconds ?? DEFAULT_SCRIPT_TIMEOUT_SECONDS;
    const overrun = AbortSignal.timeout(Math.min(Math.ceil(seconds * 1000), 2 ** 31 - 1));
    try {
      await replay(
        driver,
        steps,
        { ...QUIET_JOB, signal: AbortSignal.any([signal, overrun]) },
        { variables: desktop.env, passwords: terms.passwords, onSent },
      );
    } catch (thrown) {
      signal.throwIfAborted();
      const { code, message, remediation, details } = asReaError(thrown);
      if (!overrun.aborted) throw failure(code, message, remediation, details);
      throw failure(
        "script_timed_out",
        `The action log did not finish in ${seconds} s.`,
        "Raise --script-timeout.",
        details,
      );
    }
  };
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
      if (child.exitCode === 0) return environment.application.noteInput();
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
