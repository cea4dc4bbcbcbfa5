import { existsSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "./scratch";

export const PROJECT = join(import.meta.dir, "../..");
export const FIXTURES = join(PROJECT, "fixtures");
/** The compiled executable, from build/compile. The quick tests have none, so that they cannot pass on an old one. */
export const REA = process.env.REA_QUICK_TESTS
  ? "/build/quick-tests.ts chose a test that needs the executable"
  : join(PROJECT, `dist/rea-linux-${process.arch}`);
/** Python 3.12 with agentenv, from build/setup. */
export const PYTHON = join(PROJECT, "dist/tools/python/bin/python");
/** The browser's program in /usr/bin, and its name to the driver. Ubuntu has Chromium only as a snap. */
export const CHROMIUM = existsSync("/usr/bin/chromium") ? "chromium" : "google-chrome";

/** Words in front of a command that make root obey the modes of its own files, as every other user does. */
export const OBEYING_MODES = process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] : [];

export interface RunOptions {
  env?: Record<string, string | undefined>;
  cwd?: string;
  stdin?: string | Uint8Array;
}

/** Runs a program with a scratch home and none of the caller's display, buses or settings. */
export async function run(command: string[], options: RunOptions = {}) {
  const home = scratchFolder();
  const child = Bun.spawn(command, {
    cwd: options.cwd ?? home,
    env: { PATH: "/usr/local/bin:/usr/bin:/bin", LANG: "C.UTF-8", HOME: home, REA_COMMAND: REA, ...options.env },
    stdin: options.stdin === undefined ? "ignore" : Buffer.from(options.stdin),
    stdout: "pipe",
    stderr: "pipe",
  });
  const [stdout, stderr, exitCode] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
  return {
    exitCode,
    stdout,
    stderr,
    get json() {
      try {
        return JSON.parse(stdout);
      } catch {
        throw new Error(`exit ${exitCode}, and stdout is not JSON:\n${stdout}\n${stderr}`);
      }
    },
  };
}

export function rea(words: string[], options: RunOptions = {}) {
  return run([REA, ...words], options);
}
