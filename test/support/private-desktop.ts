import { readdirSync, readFileSync } from "node:fs";
import { sha256 } from "../../src/core/sha256";
import { REA } from "./rea";
import { scratchFolder } from "./scratch";

export const MAPLE_TASK = {
  name: "maple",
  prompt: "Add the line Maple and save.",
  checks: [{ id: "maple", kind: "lines_present", file: "note.txt", lines: ["Maple"] }],
};

/** Types a line at the end of Mousepad's document and saves it. */
export const typing = (line: string) => `xdotool key ctrl+End type '${line}' && xdotool key ctrl+s`;

/** The manifest and seed of a bundle, written directly so that a test can choose the program that it launches. */
export function plainBundle(
  options: {
    command?: string[];
    windowClass?: string;
    task?: object | null;
    apt?: string[];
    verifier?: string;
    note?: string;
    /** The command and the window class of each application that starts with the first. */
    others?: [string[], string][];
    services?: { command: string[]; port: number }[];
  } = {},
) {
  const { command = ["mousepad", "note.txt"], task = MAPLE_TASK, apt = ["mousepad"], verifier = "" } = options;
  const { note = "Birch\n", windowClass = "Mousepad" } = options;
  const base = { id: "debian", name: "Debian", version: "12", codename: "bookworm" };
  const launchOf = (words: string[], name: string) => ({
    command: words,
    working_directory: null,
    window: { class: name, instance: null },
    no_sandbox: false,
  });
  const manifest = {
    format_version: (options.others ?? options.services) ? 2 : 1,
    target: "agentenv",
    capture: { evidence_id: "ev_0", seed_checkpoint: "baseline", end_checkpoint: "exit" },
    plan: {
      name: "mousepad",
      title: "Mousepad",
      install: { method: "host", base, package: null, apt, sources: [], download: null, supports: ["amd64", "arm64"] },
      launch: launchOf(command, windowClass),
      other_applications: options.others?.map(([words, title]) => ({ title, launch: launchOf(words, title) })),
      services: options.services,
      owned_paths: ["note.txt"],
      seed: {
        files: [{ path: "note.txt", mode: 0o644, size: note.length, sha256: sha256(note) }],
        folders: [],
        links: [],
        dconf: { subtrees: ["/org/xfce/mousepad/"], keyfile: "" },
      },
    },
    seed_folder: "seed",
    tasks: task ? [{ name: (task as { name: string }).name, definition: task, verifier: "verify.py" }] : [],
    limitations: [],
  };
  return scratchFolder({ "rea.json": JSON.stringify(manifest), "seed/note.txt": note, "verify.py": verifier });
}

/** The live processes that name `folder` in their command or environment. With rea's TMPDIR, all that it started. */
export function processesNaming(folder: string) {
  const names = (pid: string, file: string) => readFileSync(`/proc/${pid}/${file}`, "latin1").includes(folder);
  return readdirSync("/proc").filter((pid) => {
    try {
      return /^\d+$/.test(pid) && (names(pid, "cmdline") || names(pid, "environ"));
    } catch {
      return false;
    }
  });
}

export const leftoversIn = (temporary: string) => [...readdirSync(temporary), ...processesNaming(temporary)];

/** Reads JSON lines one at a time. */
export function jsonLines(stream: ReadableStream<Uint8Array>) {
  const reader = stream.getReader();
  let text = "";
  return async () => {
    while (!text.includes("\n")) {
      const { value, done } = await reader.read();
      if (done) throw new Error(`the stream ended after: ${text}`);
      text += Buffer.from(value).toString();
    }
    const line = text.slice(0, text.indexOf("\n"));
    text = text.slice(line.length + 1);
    return JSON.parse(line);
  };
}

/** A rea that keeps running, with a temporary folder of its own. `through` is a command that runs it. */
export function startRea(words: string[], env: Record<string, string> = {}, through: string[] = []) {
  const temporary = scratchFolder();
  const child = Bun.spawn([...through, REA, ...words], {
    env: { PATH: "/usr/local/bin:/usr/bin:/bin", HOME: scratchFolder(), TMPDIR: temporary, ...env },
    stdio: ["pipe", "pipe", "pipe"],
  });
  const nextProgress = jsonLines(child.stderr);
  const event = async (kind: string) => {
    for (;;) {
      const { rea_progress } = await nextProgress();
      if (rea_progress?.event?.kind === kind) return rea_progress.event;
      if (rea_progress?.phase === "error") throw new Error(rea_progress.message);
    }
  };
  const stop = async () => {
    child.kill();
    await child.exited;
  };
  return { child, temporary, event, nextLine: jsonLines(child.stdout), [Symbol.asyncDispose]: stop };
}

/** `rea run --serve`, after its handshake. */
export const startServing = (bundle: string, words: string[] = []) =>
  startLineServer(["run", bundle, "--serve", ...words]);

export async function startLineServer(words: string[], env: Record<string, string> = {}, through: string[] = []) {
  const running = startRea(words, env, through);
  const handshake = await running.nextLine();
  let count = 0;
  const request = async (operation: string, input: object = {}) => {
    running.child.stdin.write(`${JSON.stringify({ type: "request", requestId: `${++count}`, operation, input })}\n`);
    running.child.stdin.flush();
    return running.nextLine();
  };
  const ask = async (operation: string, input: object = {}) => {
    const { result, error } = await request(operation, input);
    if (error) throw new Error(`${operation}: ${error.code}: ${error.message}`);
    return result;
  };
  return { ...running, handshake, request, ask };
}
