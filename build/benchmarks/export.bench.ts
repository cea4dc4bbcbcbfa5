import { Database } from "bun:sqlite";
import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { compileDconf } from "../../src/state/dconf-database";
import { viewBytes } from "../../src/views/view-file";
import { FIXTURES, REA } from "../../test/support/rea";
import { recordedCapture } from "../../test/support/recorded-capture";
import { removeScratchFolders, scratchFolder } from "../../test/support/scratch";
import { interleave, measureProcess, report } from "./measure";

const SEED_BYTES = 500e6;

function prose(serial: number, size: number): Buffer {
  const line = `Item ${serial}: the quick brown fox takes a spoken task to the secretary, and keeps notes on it.\n`;
  return Buffer.alloc(size, line);
}

async function exportOf(
  label: string,
  files: number,
  contentOf: (serial: number, size: number) => Buffer,
): Promise<void> {
  const entries = Array.from({ length: files }, (_, serial) => [
    `Documents/${serial % 50}/${serial}`,
    contentOf(serial, SEED_BYTES / files),
  ]);
  const capture = recordedCapture({ statePaths: ["Documents"], before: Object.fromEntries(entries) });
  const output = join(scratchFolder(), "output");
  const seed = join(scratchFolder(), "bundle");
  measureProcess([REA, "export", capture, seed]);
  let megabytes = 0;
  const measure = (command: string[]) => {
    rmSync(output, { recursive: true, force: true });
    Bun.spawnSync(["sync"]);
    const cost = measureProcess([...command, output]);
    megabytes = Math.max(megabytes, cost.megabytes);
    return cost.seconds;
  };
  const { rea, cp } = await interleave(7, {
    rea: () => measure([REA, "export", capture]),
    cp: () => measure(["cp", "-r", join(seed, "envs/notes/seed")]),
  });
  report(`export of 500 MB, ${label}`, rea / cp, "× cp -r", {
    atMost: 2,
    detail: `${rea.toFixed(2)} s and ${cp.toFixed(2)} s`,
  });
  report(`export of 500 MB, ${label}: peak memory`, megabytes, " MB", { atMost: 300 });
  removeScratchFolders();
}

/** One document, a settings file and dconf, each saved once, in a home of 2,000 folders. */
async function stateOfAnOrdinaryCapture(): Promise<void> {
  const text = readFileSync(join(FIXTURES, "recipes/mousepad/home/Documents/meeting.txt"), "utf8");
  const versions = (room: string) => ({
    "Documents/meeting.txt": text.replace("Birch", room),
    ".config/notes/notes.ini": `[Files]\nlast=${room}\n`,
    ".config/dconf/user": compileDconf(`[org/example/notes]\nlast='${room}'\n`),
  });
  const folders = Object.fromEntries(Array.from({ length: 2000 }, (_, at) => [`Music/${at}`, { folder: 0o755 }]));
  const checkpoints = { saved: versions("Maple"), stop: {}, exit: {} };
  const capture = recordedCapture({
    arguments: ["Documents/meeting.txt"],
    before: { ...folders, ...versions("Birch") },
    checkpoints,
  });
  const contents = readdirSync(join(capture, "content")).map((name) => readFileSync(join(capture, "content", name)));
  const { state, version, parsing } = await interleave(21, {
    state: () => measureProcess([REA, "state", capture]).seconds,
    version: () => measureProcess([REA, "--version"]).seconds,
    parsing() {
      const start = performance.now();
      for (const content of contents) viewBytes(content, "content");
      return (performance.now() - start) / 1000;
    },
  });
  const detail = [state, parsing, version].map((seconds) => `${(seconds * 1000).toFixed(0)} ms`).join(", ");
  report("state, less its parsing", (state - parsing) / version, "× rea --version", { atMost: 5, detail });
}

function libraryOf(paths: readonly string[]): Uint8Array {
  using library = new Database();
  library.run("CREATE TABLE documents(id INTEGER PRIMARY KEY, path); CREATE TABLE marks(document_id)");
  for (const path of paths) library.query("INSERT INTO documents(path) VALUES (?)").run(path);
  library.run("INSERT INTO marks SELECT id FROM documents");
  return library.serialize();
}

const RECENT_LISTS: Record<string, (paths: readonly string[]) => string | Uint8Array> = {
  JSON: (paths) => JSON.stringify({ recent: paths.map((path) => ({ path })) }),
  YAML: (paths) => `files:\n${paths.map((path, at) => `  f${at}: ${path}\n`).join("")}`,
  "one line": (paths) => `[files]\nrecent=${paths.join(";")}\n`,
  SQLite: libraryOf,
};

async function cleaningGrowsLinearly(label: string, listOf: (typeof RECENT_LISTS)[string]): Promise<void> {
  const exporting = (count: number) => {
    const paths = Array.from({ length: count }, (_, at) => `/home/ann/Clients/${at}.txt`);
    const capture = recordedCapture({ before: { ".config/notes/list": listOf(paths) } });
    return () => measureProcess([REA, "export", capture, join(scratchFolder(), "bundle")]).seconds;
  };
  const { few, many } = await interleave(3, { few: exporting(10_000), many: exporting(40_000) });
  const detail = `${many.toFixed(2)} s and ${few.toFixed(2)} s`;
  report(`export that forgets 40,000 documents in ${label}`, many / few, "× 10,000", { atMost: 5, detail });
}

const wanted = (part: string): boolean => process.argv.length < 3 || process.argv.includes(part);
if (wanted("state")) await stateOfAnOrdinaryCapture();
if (wanted("cleaning"))
  for (const [label, listOf] of Object.entries(RECENT_LISTS)) await cleaningGrowsLinearly(label, listOf);
if (wanted("export")) {
  await exportOf("50 binary files", 50, (_, size) => randomBytes(size));
  await exportOf("5,000 binary files", 5000, (_, size) => randomBytes(size));
  await exportOf("500 text files", 500, prose);
}
