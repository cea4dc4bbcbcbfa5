import { accessSync, constants, existsSync } from "node:fs";
import { readBundle } from "../bundle/manifest";
import { failure, messageOf, ReaError, refusal } from "../core/errors";
import { ExitStatus } from "../core/exit-status";
import type { Job } from "../core/progress";
import { shellQuote } from "../core/shell-quote";
import { within } from "../core/within";
import { copyHome } from "../desktop/home-files";
import { dirname, resolve } from "../host/path";
import { occupantOf, publishPrivateFile, publishPrivateFolder, requireFreshFolder } from "../host/private-files";
import { stdout } from "../host/standard-streams";
import { bundleSetup, requireInstalled } from "./bundle-setup";
import { Environment } from "./environment";
import type { Grade, ShippedTask } from "./grading";
import { type Conditions, limitationsOf } from "./setup";

export interface RunOptions extends Conditions {
  bundle: string;
  task?: string | undefined;
  /** A new folder that receives the home as it was graded. */
  keepHome?: string | undefined;
  /** A new file that receives the result. */
  resultFile?: string | undefined;
  /** An untrusted worker gets its verdict even if the application crashed or hung, since it may have caused that. */
  untrusted?: boolean;
}

/** A bundle without a task can be run, but not graded. */
export type RunResult = (Grade | { task: null; verdict: null; checks: [] }) & {
  timings_ms: { boot: number; work: number; grade: number };
  limitations: string[];
};

export interface Booted {
  environment: Environment;
  shipped: ShippedTask | undefined;
  bootMs: number;
}

/** Whoever works the desktop between its boot and its grade. */
export type Worker = (booted: Booted, job: Job) => Promise<void>;

/** Boots a bundle, hands it to `use`, and clears the desktop away whatever happens. */
export async function withBundle<T>(
  options: RunOptions & { keepSpare?: boolean },
  job: Job,
  use: (booted: Booted) => Promise<T>,
): Promise<T> {
  const began = performance.now();
  const bundle = readBundle(options.bundle);
  await requireInstalled(bundle, options);
  await using environment = new Environment(bundleSetup(bundle), options);
  environment.prepare();
  // The evaluator and the X11 client load while the display starts.
  const { shippedTask } = await import("./grading");
  const shipped = bundle.tasks.length > 0 || options.task !== undefined ? shippedTask(bundle, options.task) : undefined;
  await environment.reset(job.signal);
  return await use({ environment, shipped, bootMs: Math.round(performance.now() - began) });
}

/** A rollout is costly, so a place that cannot take its result is refused before it begins. */
function requireWritableOutputs({ keepHome, resultFile }: RunOptions): void {
  if (keepHome !== undefined) requireFreshFolder(keepHome);
  if (resultFile !== undefined && (resultFile === "" || resultFile.endsWith("/") || occupantOf(resultFile))) {
    throw refusal("output_exists", `--result ${resultFile} is not a new file.`, "Name one that does not exist.");
  }
  for (const path of [keepHome, resultFile].filter((each) => each !== undefined)) {
    let nearest = resolve(path);
    while (!existsSync(nearest)) nearest = dirname(nearest);
    try {
      accessSync(`${nearest}/`, constants.W_OK | constants.X_OK);
    } catch (error) {
      throw refusal("output_invalid", `Cannot create ${path}: ${messageOf(error)}`, "Name a place that you may write.");
    }
  }
}

export async function runBundle(options: RunOptions, work: Worker, job: Job): Promise<RunResult> {
  requireWritableOutputs(options);
  const result = await withBundle<RunResult>(options, job, async (booted) => {
    const { environment, shipped, bootMs } = booted;
    const { DISPLAY, XAUTHORITY, DBUS_SESSION_BUS_ADDRESS } = environment.desktop.env;
    job.progress({
      phase: "run",
      message: `Ready on display ${DISPLAY}.${shipped ? ` The task: ${shipped.task.prompt}` : ""}`,
      event: { kind: "ready", environment: { DISPLAY, XAUTHORITY, DBUS_SESSION_BUS_ADDRESS } },
    });
    const began = performance.now();
    await work(booted, job);
    const worked = performance.now();
    const { gradeEnvironment } = await import("./grading");
    const grade = shipped && (await gradeEnvironment(environment, shipped, job.signal));
    if (!shipped) await environment.conclude("settle", job.signal);
    if (options.keepHome !== undefined) {
      await publishPrivateFolder(options.keepHome, (folder) => copyHome(environment.desktop.home, folder));
    }
    const fault = shipped ? grade?.application_error : (await environment.application.fault(job.signal))?.toJSON();
    if (fault && !(grade && options.untrusted)) {
      const details = { ...fault.details, ...(grade && { verdict: grade.verdict, checks: grade.checks }) };
      throw new ReaError(ExitStatus.failed, fault.code, fault.message, fault.remediation, details);
    }
    return {
      ...(grade ?? { task: null, verdict: null, checks: [] }),
      timings_ms: { boot: bootMs, work: Math.round(worked - began), grade: Math.round(performance.now() - worked) },
      limitations: limitationsOf(options),
    };
  });
  if (options.resultFile !== undefined) publishPrivateFile(options.resultFile, `${JSON.stringify(result, null, 2)}\n`);
  return result;
}

/** Runs a trusted command on the host. Its stdout joins stderr when the result on stdout is being read by a program. */
export function commandWorker(command: readonly string[]): Worker {
  const [program = ""] = command;
  if (program !== "rea" && !Bun.which(program)) {
    const message = `The command ${program} was not found, or is not executable.`;
    throw refusal("command_not_found", message, "Give its path, or put its interpreter first: -- bash ./solve.sh");
  }
  return async ({ environment, shipped }, { signal }) => {
    let child: Bun.Subprocess;
    try {
      child = Bun.spawn([...command], {
        env: { ...environment.desktop.env, REA_PROMPT: shipped?.task.prompt },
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

/** Resolves on a line or the end of stdin, or when the application has ended. */
export async function personFinishes(
  environment: Environment,
  signal: AbortSignal,
  untilEndOfInput: boolean,
): Promise<void> {
  const over = new AbortController();
  const { promise: entered, resolve } = Promise.withResolvers<void>();
  process.stdin.once("data", resolve);
  if (untilEndOfInput) process.stdin.once("end", resolve);
  try {
    await Promise.race([entered, environment.application.ended(AbortSignal.any([signal, over.signal]))]);
  } finally {
    over.abort();
    process.stdin.off("data", resolve).off("end", resolve).pause();
  }
}

/** Leaves the desktop to a person at its window, or to programs that they start elsewhere. */
export function personWorker(show: boolean): Worker {
  return async ({ environment }, job) => {
    const variables = ["DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS"];
    const exports = variables.map((name) => `${name}=${shellQuote(environment.desktop.env[name] ?? "")}`).join(" ");
    const reach = show ? "" : `To reach it from another terminal: export ${exports}\n`;
    job.progress({ phase: "run", message: `${reach}Press Enter here, or quit the application, to finish.` });
    await personFinishes(environment, job.signal, !show);
  };
}
