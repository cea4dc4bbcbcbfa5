import { existsSync } from "node:fs";
import { type ReaError, refusal } from "../core/errors";
import type { ScreenSize } from "../core/screen-size";
import { shellQuote } from "../core/shell-quote";
import { runProgram } from "../host/programs";

/** The PATH inside a private desktop. */
export const SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/local/games:/usr/games";

export interface DesktopMode {
  screen?: ScreenSize | undefined;
  /** False gives only a private display, bus and home, without bubblewrap. */
  isolated: boolean;
  /** Opens the desktop as a window on the caller's display. */
  show?: boolean;
  /** False leaves GLX out of the display. */
  openGl?: boolean;
}

const PROBE_TIMEOUT_MS = 30_000;

export function missingPackagesError(needer: string, packages: readonly string[]): ReaError {
  const message = `${needer} needs ${packages.join(", ")}, which ${packages.length === 1 ? "is" : "are"} not installed.`;
  return refusal("package_missing", message, `Run: sudo apt-get install ${packages.map(shellQuote).join(" ")}`, {
    packages,
  });
}

/** The apt packages that a private desktop needs and this machine lacks. */
export function missingDesktopPackages(mode: DesktopMode): string[] {
  const packageOf = {
    ...(mode.show ? { Xephyr: "xserver-xephyr" } : { Xvfb: "xvfb" }),
    ...(mode.isolated && { bwrap: "bubblewrap" }),
    openbox: "openbox",
    "dbus-daemon": "dbus",
  };
  return Object.entries(packageOf).flatMap(([program, name]) =>
    Bun.which(program, { PATH: SYSTEM_PATH }) ? [] : name,
  );
}

/** Those of `packages` that dpkg does not have installed. Without dpkg nothing is known to be missing. */
export async function missingPackages(packages: readonly string[]): Promise<string[]> {
  // dpkg keeps this file only while a package is installed, and asking dpkg itself would slow every start.
  const spellings = ["", ":amd64", ":arm64"];
  const isListed = (name: string) =>
    spellings.some((suffix) => existsSync(`/var/lib/dpkg/info/${name}${suffix}.md5sums`));
  if (packages.every(isListed)) return [];
  const format = ["db:Status-Status", "Package", "Provides"].map((field) => `\${${field}}`).join(" ");
  const answer = await runProgram(["dpkg-query", "-Wf", `${format}\n`], { timeoutMs: PROBE_TIMEOUT_MS });
  if (answer.outcome !== "exited" || answer.exitCode !== 0) return [];
  const lines = answer.stdout.toString().split("\n");
  const installed = new Set(
    lines.filter((line) => line.startsWith("installed ")).flatMap((line) => line.split(/[ ,]/)),
  );
  // A bundle for Ubuntu 24.04 names libasound2t64, which is libasound2 on an older release.
  const isInstalled = (name: string) => installed.has(name) || installed.has(name.replace(/t64$/, ""));
  return packages.filter((name) => !isInstalled(name.replace(/[:/=].*/, "")));
}

/** The library that shifts an application's clock. */
export function findFaketime(): string | undefined {
  const folders = [
    `/usr/lib/${process.arch === "x64" ? "x86_64" : "aarch64"}-linux-gnu`,
    "/usr/lib64",
    "/usr/lib",
    "/usr/local/lib",
  ];
  return folders.map((folder) => `${folder}/faketime/libfaketime.so.1`).find((path) => existsSync(path));
}

/** Why bubblewrap cannot isolate a desktop here, in its own words. Undefined when it can. */
export async function isolationProblem(): Promise<string | undefined> {
  const probe = "bwrap --unshare-all --unshare-user --ro-bind / / --proc /proc --dev /dev true".split(" ");
  const answer = await runProgram(probe, { timeoutMs: PROBE_TIMEOUT_MS, env: { PATH: SYSTEM_PATH }, cwd: "/" });
  if (answer.outcome !== "exited") return answer.reason;
  return answer.exitCode === 0 ? undefined : answer.stderr.trim() || `bwrap exited with ${answer.exitCode}`;
}

const ISOLATION_REMEDY =
  "Allow user namespaces (`rea doctor` gives the command for this machine; in a container, run it with --privileged), " +
  "or pass --no-isolation for only a private display, bus and home.";

export async function requireIsolation(): Promise<void> {
  const problem = await isolationProblem();
  if (!problem) return;
  throw refusal("isolation_unavailable", `The private desktop cannot be isolated here (${problem}).`, ISOLATION_REMEDY);
}

/** Refuses when a program or, for `show`, the caller's display is missing. */
export function requireDesktopPrograms(mode: DesktopMode): void {
  const missing = missingDesktopPackages(mode);
  if (missing.length > 0) throw missingPackagesError("The private desktop", missing);
  if (mode.show && !process.env.DISPLAY) {
    const message = "--show opens a window, but DISPLAY is not set.";
    throw refusal("no_display", message, "Run it from a desktop session, or leave --show out.");
  }
}
