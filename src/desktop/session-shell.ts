import { closeSync, writeSync } from "node:fs";
import { failure } from "../core/errors";
import { randomBytes } from "../core/random-bytes";
import { shellQuote } from "../core/shell-quote";
import { join } from "../host/path";
import { spawnable, systemPath } from "../host/path-bytes";
import { createPrivateFile } from "../host/private-files";
import { follow, TAIL_CHARACTERS } from "./output";
import script from "./session.sh" with { type: "text" };
import { writeWindowManagerSettings } from "./window-manager";

export interface Launch {
  command: readonly string[];
  /** As the desktop spells it. The program starts in the home when it is missing. */
  cwd?: string;
  env?: Readonly<Record<string, string>>;
  onErrorLine?(line: string): void;
  /** For a program that only watches the application: settles when it is ready to start that, and waits for a line of input. */
  prepared?: Promise<unknown> | undefined;
}

/** The program that a desktop is for. */
export interface Program {
  /** Its exit status as a shell gives it (128 plus a signal's number), or null when the desktop ended first. */
  exited: Promise<number | null>;
  write(text: string): void;
  stdoutTail(): string;
  stderrTail(): string;
}

/** One that runs beside that: another application, or a service. */
export type SideProgram = Pick<Program, "exited" | "stderrTail">;

export interface SessionShell {
  pid: number;
  exited: Promise<unknown>;
  launch(launch: Launch): Program;
  startBeside(launch: Launch): SideProgram;
}

export interface SessionShellOptions {
  /** The words that enter the sandbox, if there is one. */
  prefix: readonly string[];
  env: Readonly<Record<string, string>>;
  cwd: string;
  /** The settings folder on the host, and as the session sees it. */
  settings: { host: string; inside: string };
  /** The resource limits, as `session.sh` takes them. */
  limits: readonly string[];
  /** The sandbox is built meanwhile. */
  displayReady: Promise<unknown>;
}

function launchScript({ command, cwd, env = {} }: Launch): string {
  return [
    // When the machine runs out of memory, the kernel kills the application before the display or a training job.
    "echo 1000 2>/dev/null >/proc/self/oom_score_adj",
    ...(cwd === undefined ? [] : [`cd ${shellQuote(cwd)} 2>/dev/null`]),
    ...Object.entries(env).map(([name, value]) => `export ${name}=${shellQuote(value)}`),
    `exec ${command.map(shellQuote).join(" ")}\n`,
  ].join("\n");
}

/** The services share the reports' descriptor and write a line in several pieces, so a report may land inside one. */
export const reportIn = (line: string): string => /rea: [\w ]+$/.exec(line)?.[0] ?? "";

interface Account {
  stderr: string;
  ended: PromiseWithResolvers<number | null>;
}

/** Adds a line to the account of the side program that it names. False when it names none. */
function noteInAccount(accounts: ReadonlyMap<string, Account>, line: string): boolean {
  const [, name = "", said = ""] = /(side-[0-9a-f]{16}) (.*)$/s.exec(line) ?? [];
  const account = accounts.get(name);
  if (!account) return false;
  const [text = "", status] = said.split(`${name} ended `);
  account.stderr = `${account.stderr}${text}\n`.slice(-TAIL_CHARACTERS);
  if (status) account.ended.resolve(Number(status));
  return true;
}

/** Starts the session bus and the window manager, and resolves when both are ready. */
export async function startSessionShell({
  prefix,
  env,
  cwd,
  settings,
  limits,
  displayReady,
}: SessionShellOptions): Promise<SessionShell> {
  writeWindowManagerSettings(settings.host);
  createPrivateFile(join(settings.host, "session.sh"), script);
  const command = [...prefix, "/bin/sh", join(settings.inside, "session.sh"), settings.inside, ...limits];
  const shell = Bun.spawn(spawnable(command), {
    env,
    cwd,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
    detached: true,
  });

  const ready = Promise.withResolvers<boolean>();
  const ended = Promise.withResolvers<number | null>();
  const awaited = new Set(["rea: manager ready", "rea: bus ready"]);
  const accounts = new Map<string, Account>();
  const descriptor = shell.stdio[3] as number;
  const reports = follow(Bun.file(descriptor).stream(), (line) => {
    if (noteInAccount(accounts, line)) return;
    const report = reportIn(line);
    if (awaited.delete(report) && awaited.size === 0) ready.resolve(true);
    if (report === "rea: service ended") ready.resolve(false);
    const status = /^rea: program ended (\d+)$/.exec(report)?.[1];
    if (status) ended.resolve(Number(status));
  });
  let isReporting = true;
  void reports.ended.then(() => {
    isReporting = false;
    closeSync(descriptor);
  });
  let onErrorLine: Launch["onErrorLine"];
  const stdout = follow(shell.stdout);
  const stderr = follow(shell.stderr, (line) => onErrorLine?.(line));
  void shell.exited.then(() => {
    ready.resolve(false);
    ended.resolve(null);
  });
  const write = (text: string): void => {
    if (shell.exitCode !== null || shell.signalCode !== null) return;
    shell.stdin.write(text);
    // A program that has ended reads nothing more, and `exited` says so.
    Promise.resolve(shell.stdin.flush()).catch(() => {});
  };
  await displayReady;
  write("\n");
  if (!(await ready.promise)) {
    const said = `${stderr.tail()}\n${reports.tail()}`.trim();
    throw failure("desktop_failed", `The private desktop did not start: ${said}`, "Run `rea doctor`.");
  }

  return {
    pid: shell.pid,
    exited: shell.exited,
    launch(launch) {
      createPrivateFile(join(settings.host, "launch"), systemPath(launchScript(launch)));
      onErrorLine = launch.onErrorLine;
      write("\n");
      return { exited: ended.promise, write, stdoutTail: stdout.tail, stderrTail: stderr.tail };
    },
    startBeside(launch) {
      const name = `side-${randomBytes(8).toString("hex")}`;
      const account: Account = { stderr: "", ended: Promise.withResolvers() };
      accounts.set(name, account);
      createPrivateFile(join(settings.host, name), systemPath(launchScript(launch)));
      if (isReporting) writeSync(descriptor, `${name}\n`);
      const exited = Promise.race([account.ended.promise, shell.exited.then(() => null)]);
      return { exited, stderrTail: () => account.stderr.trim() };
    },
  };
}
