import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Application } from "../../src/capture-format/application";
import { captureResultSchema } from "../../src/capture-format/capture";
import type { CapturedWindow } from "../../src/capture-format/session";
import { createEvidence } from "../../src/core/evidence";
import { sha256 } from "../../src/core/sha256";
import { isWithin } from "../../src/host/file-tree";
import { sampleApplication, sampleWindow } from "./application";
import { scratchFolder } from "./scratch";

type Content = string | Uint8Array;
export type Entry =
  | Content
  | { content: Content; mode?: number; omitted?: "too_large" | "content_budget" }
  | { folder: number }
  | { link: string }
  | { socket: true };

/** A path, or the path as it was named with the physical path that it leads to. */
type RootSpec = string | [named: string, physical: string];

/** Paths are relative to the home unless they are absolute. */
export interface CaptureSpec {
  before?: Record<string, Entry>;
  /** What each later checkpoint changed; null deletes. */
  checkpoints?: Record<string, Record<string, Entry | null>>;
  arguments?: RootSpec[];
  statePaths?: RootSpec[];
  stateDirectories?: RootSpec[];
  titles?: string[];
  windows?: CapturedWindow[];
  heldOpen?: string[];
  wholeHome?: boolean;
  startedAt?: string;
  /** As `rea build` captures it: in a private desktop, from a home that was written to be shared. */
  isAuthored?: boolean;
  home?: string;
  physicalHome?: string;
  application?: Partial<Application>;
  /** Retained besides the files, such as signing keys. */
  content?: Content[];
}

/** A capture folder as `rea capture` would write it for such a session of the application Notes, without a desktop. */
export function recordedCapture(spec: CaptureSpec = {}) {
  const { home = "/home/ann", physicalHome = home, wholeHome = false } = spec;
  const folder = scratchFolder({ "content/.keep": "" });
  const absolute = (path: string, base = physicalHome) => (path.startsWith("/") ? path : `${base}/${path}`);
  const retain = (content: Content) => {
    writeFileSync(join(folder, "content", sha256(content)), content, { mode: 0o600 });
    return sha256(content);
  };
  for (const content of spec.content ?? []) retain(content);

  const steps = Object.entries({ baseline: spec.before ?? {}, ...spec.checkpoints });
  const everyPath = steps.flatMap(([, entries]) => Object.keys(entries).map((path) => absolute(path)));
  const rootOf = (root: RootSpec) => {
    const [named, physical] = typeof root === "string" ? [root, root] : root;
    const path = absolute(physical);
    const isFolder = everyPath.some((each) => each.startsWith(`${path}/`));
    return {
      named: absolute(named, home),
      path,
      type: isFolder ? "directory" : everyPath.includes(path) ? "file" : null,
    };
  };
  const selected = [
    ...(spec.arguments ?? []).map((root) => ({ ...rootOf(root), origin: "argument" })),
    ...(spec.statePaths ?? []).map((root) => ({ ...rootOf(root), origin: "state_path" })),
  ];
  const stateDirectories = (
    spec.stateDirectories ?? [".config/notes", ".local/share/notes", ".cache/notes", ".config/notesrc"]
  ).map(rootOf);
  const dconf = rootOf(".config/dconf/user");
  const contentRoots = [
    ...(wholeHome ? [physicalHome] : []),
    ...[dconf, ...stateDirectories, ...selected].map(({ path }) => path),
    ...selected.filter(({ type }) => type !== "directory").flatMap(({ path }) => [`${path}-wal`, `${path}-journal`]),
  ];
  const isRetainedAtBaseline = (path: string) => contentRoots.some((root) => isWithin(path, root));

  const omissions = [];
  const versionOf = (path: string, entry: Entry, checkpoint: string) => {
    const full = typeof entry === "string" || entry instanceof Uint8Array ? { content: entry } : entry;
    if ("folder" in full) return { type: "directory", mode: full.folder };
    if ("link" in full) return { type: "symlink", target: full.link };
    if ("socket" in full) return { type: "other" };
    if (full.omitted) omissions.push({ checkpoint, path, reason: full.omitted });
    const isKept = !full.omitted && (checkpoint !== "baseline" || isRetainedAtBaseline(path));
    const size = Buffer.byteLength(full.content);
    return { type: "file", size, mode: full.mode ?? 0o644, mtime_ms: 0, sha256: isKept ? retain(full.content) : null };
  };
  const current = new Map();
  let baseline = [];
  const checkpoints = steps.map(([name, entries], index) => {
    const changes = [];
    const set = (path: string, after) => {
      const before = current.get(path) ?? null;
      const kind = !before ? "created" : !after ? "deleted" : before.type === after.type ? "modified" : "retyped";
      changes.push({ path, kind, before, after });
      current.set(path, after);
    };
    for (const [relative, entry] of Object.entries(entries)) {
      const path = absolute(relative);
      for (const { index: end } of path.matchAll(/(?<=.)\//g)) {
        const parent = path.slice(0, end);
        if (!current.has(parent) && !isWithin(physicalHome, parent)) set(parent, { type: "directory", mode: 0o755 });
      }
      set(path, entry === null ? null : versionOf(path, entry, name));
    }
    if (index === 0) baseline = [...current].map(([path, version]) => ({ path, ...version }));
    const application_running = name !== "baseline" && name !== "exit";
    return {
      name,
      at_ms: index,
      application_running,
      entries: current.size,
      unlisted: [],
      changes: index ? changes : [],
      unconfirmed_changes: 0,
    };
  });

  const words = selected.filter(({ origin }) => origin === "argument").map(({ named }) => named);
  const launch = {
    kind: "executable" as const,
    command: ["notes", ...words],
    program_index: 0,
    arguments: words,
    working_directory: home,
  };
  const application = sampleApplication({ launch, ...spec.application });
  const titles = (spec.titles ?? []).map((title) => ({ title, at_ms: 1 }));
  const result = captureResultSchema.parse({
    format_version: 1,
    host: {
      home,
      physical_home: physicalHome,
      user: spec.isAuthored ? "user" : "ann",
      hostname: spec.isAuthored ? "computer" : "larkspur",
      distribution: "ubuntu",
      release: "24.04",
      codename: "noble",
      architecture: "amd64",
    },
    application,
    session: {
      started_at: spec.startedAt ?? "2024-03-15T10:00:00.000Z",
      duration_ms: 20_000,
      end_reason: "stop",
      first_window_ms: 500,
      window_class: "Notes",
      windows: spec.windows ?? [sampleWindow({ titles })],
      processes: [],
      open_files: (spec.heldOpen ?? []).map((path) => ({
        path: absolute(path),
        written: true,
        first_seen_ms: 1,
        last_seen_ms: 2,
      })),
      exit: { code: 0, signal: null },
      stderr_tail: "",
      cleanup: { terminated: [], killed: [], remaining: [] },
    },
    state: {
      roots: [physicalHome],
      content_roots: contentRoots,
      whole_home: wholeHome,
      state_directories: stateDirectories,
      selected_paths: selected,
      dconf_database: dconf,
      excluded: [],
      limits: { max_duration_seconds: 3600, max_entries: 250_000, max_file_bytes: 2 ** 26, max_content_bytes: 2 ** 30 },
      baseline: {
        files: baseline.filter(({ type, path }) => type === "file" && isRetainedAtBaseline(path)),
        non_files: baseline.filter(({ type }) => type !== "file"),
      },
      checkpoints,
      omissions,
      content: { files: 0, bytes: 0 },
    },
  });
  const findings = { subject: { name: application.name }, parameters: {}, result, limitations: [] };
  writeFileSync(join(folder, "capture.json"), JSON.stringify(createEvidence("capture_desktop_application", findings)));
  return folder;
}
