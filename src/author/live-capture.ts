import { existsSync, realpathSync } from "node:fs";
import { z } from "zod";
import { howItEnded } from "../capture/announcements";
import type { Company } from "../capture/company";
import { CAPTURE_FILE } from "../capture-format/capture";
import { type Capture, openCapture } from "../capture-format/reader";
import { errorSchema } from "../core/error-schema";
import { failure, ReaError } from "../core/errors";
import { ExitStatus } from "../core/exit-status";
import { within } from "../core/within";
import { SANDBOX_HOME, type SandboxOptions } from "../desktop/sandbox";
import type { Program } from "../desktop/session-shell";
import { Environment, type EnvironmentOptions } from "../episode/environment";
import { isWithin } from "../host/file-tree";
import { basename, join, relative, resolve } from "../host/path";
import { makePrivateFolder, requireFreshFolder } from "../host/private-files";
import { selfCommand } from "../host/programs";
import { applicationsOf, type RecipeApplication } from "./recipe";
import { argumentsIn, type RecipeStart, recipeSetup } from "./recipe-setup";

/** What the capture reads to learn where the application's package comes from. Not apt's credentials. */
const PACKAGE_RECORDS = [
  ...["/var/lib/dpkg", "/var/lib/apt", "/var/cache/apt", "/etc/dpkg"],
  ...["apt.conf", "sources.list", "preferences", "trusted.gpg"]
    .flatMap((name) => [name, `${name}.d`])
    .concat("keyrings")
    .map((name) => `/etc/apt/${name}`),
];
/** A starting home is authored, so a key in it is part of the task. */
const WHOLE_AUTHORED_HOME = ["--whole-home", "--keep-secrets"];
const FINISH_TIMEOUT_MS = 300_000;

const progressSchema = z.object({ rea_progress: z.object({ event: z.looseObject({ kind: z.string() }) }) });
export type CaptureEvent = z.infer<typeof progressSchema>["rea_progress"]["event"];

function parsed<T>(schema: z.ZodType<T>, line: string): T | undefined {
  try {
    return schema.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

/** rea's source with its libraries, which an installer may have put beside it, in any node_modules above. */
function sourceMount() {
  const host = /^.*?\/node_modules(?=\/)/s.exec(Bun.main)?.[0] ?? resolve(Bun.main, "../../..");
  return { host, inside: join("/run/rea-source", basename(host)) };
}

/** The mounts by which the sandbox reaches rea and the output folder. That folder keeps its path unless it is in /home/user. */
function placesInSandbox(output: string) {
  const inside = (host: string, fallback: string) => (isWithin(host, SANDBOX_HOME) ? fallback : host);
  const [program = "", ...words] = selfCommand();
  const source = words.length > 0 ? sourceMount() : undefined;
  const folder = inside(output, "/run/capture");
  const mounts: NonNullable<SandboxOptions["mounts"]> = [
    { host: program, inside: "/run/rea-program" },
    ...(source ? [source] : []),
    ...PACKAGE_RECORDS.filter((path) => existsSync(path)).map((path) => ({ host: path, inside: path })),
    { host: output, inside: folder, writable: true },
  ];
  const moved = source ? words.with(-1, join(source.inside, relative(source.host, Bun.main))) : [];
  return { rea: ["/run/rea-program", ...moved], folder, mounts };
}

function launchWords(start: RecipeStart, homeSpelling: string): string[] {
  const [first, ...others] = applicationsOf(start);
  const argumentsOf = (each: RecipeApplication) => argumentsIn({ ...each, home: start.home }, homeSpelling);
  const company: Company = {
    applications: others.map((each) => ({
      desktopEntry: each.desktop_entry,
      executable: each.executable,
      arguments: argumentsOf(each),
      windowClasses: each.window_class ? [each.window_class] : [],
    })),
    services: start.services ?? [],
  };
  return [
    first.desktop_entry ? `--desktop-entry=${first.desktop_entry}` : `--executable=${first.executable}`,
    ...argumentsOf(first).map((word) => `--argument=${word}`),
    ...(first.window_class ? [`--window-class=${first.window_class}`] : []),
    `--company=${JSON.stringify(company)}`,
  ];
}

export interface LiveCaptureOptions extends EnvironmentOptions {
  /** A new or empty folder. */
  output: string;
  hidden: readonly string[];
}

/** An application on a private desktop, watched by a `rea capture` that runs inside it. */
export class LiveCapture implements AsyncDisposable {
  readonly environment: Environment;
  private readonly output: string;
  private onEvent: ((event: CaptureEvent) => void) | undefined;
  /** Set when the start has failed, since the environment then has no application to ask. */
  private program: Program | undefined;

  constructor(start: RecipeStart, options: LiveCaptureOptions) {
    requireFreshFolder(options.output);
    makePrivateFolder(options.output);
    this.output = realpathSync(options.output);
    const { rea, folder, mounts } = options.isolated
      ? placesInSandbox(this.output)
      : { rea: selfCommand(), folder: this.output, mounts: [] };
    const hasCompany = applicationsOf(start).length > 1 || Boolean(start.services?.length);
    const holding = Promise.withResolvers<void>();
    const launch = (homeSpelling: string) => ({
      command: [
        ...rea,
        "capture",
        "--json",
        ...WHOLE_AUTHORED_HOME,
        `--output=${folder}`,
        ...launchWords(start, homeSpelling),
        ...(hasCompany ? ["--hold"] : []),
      ],
      prepared: hasCompany ? holding.promise : undefined,
      onErrorLine: (line: string) => {
        const event = parsed(progressSchema, line)?.rea_progress.event;
        if (event?.kind === "holding") holding.resolve();
        if (event) this.onEvent?.(event);
      },
    });
    const accountOf = async (program: Program) => {
      this.program = program;
      const { session } = (await this.finish()).result;
      return { stderr: session.stderr_tail.trim(), ending: howItEnded(session.exit) };
    };
    this.environment = new Environment(
      { ...recipeSetup(start, options.hidden), launch, opensOthers: true },
      { ...options, mounts, accountOf },
    );
  }

  /** The capture's answer, `checkpoint` or `checkpoint_refused`. Undefined when it has ended with the application. */
  async checkpoint(name: string, signal: AbortSignal): Promise<CaptureEvent | undefined> {
    const { program } = this.environment.application;
    const { promise: answered, resolve } = Promise.withResolvers<CaptureEvent>();
    this.onEvent = (event) => event.kind.startsWith("checkpoint") && event.name === name && resolve(event);
    program.write(`checkpoint ${name}\n`);
    return within(FINISH_TIMEOUT_MS, Promise.race([answered, program.exited.then(() => undefined)]), signal);
  }

  /** Ends the capture, which ends the application if it still runs. Throws the capture's own error if it had one. */
  async finish(signal?: AbortSignal): Promise<Capture> {
    const program = this.program ?? this.environment.application.program;
    program.write("stop\n");
    const status = await within(FINISH_TIMEOUT_MS, program.exited, signal);
    if (existsSync(join(this.output, CAPTURE_FILE))) return openCapture(this.output);
    const error = parsed(z.object({ error: errorSchema }), program.stdoutTail())?.error;
    if (!error) throw failure("capture_failed", `The capture did not finish. ${program.stderrTail()}`, "Build again.");
    const exitStatus = status === ExitStatus.refused ? ExitStatus.refused : ExitStatus.failed;
    throw new ReaError(exitStatus, error.code, error.message, error.remediation, error.details);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.environment[Symbol.asyncDispose]();
  }
}
