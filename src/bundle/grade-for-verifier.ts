import { type Graded, gradeViews } from "../checks/grade";
import type { TaskResult } from "../checks/result";
import { parseTask } from "../checks/task/file";
import { refusal } from "../core/errors";
import { sha256 } from "../core/sha256";
import { type FileReading, type FileTree, isWithin, MAX_FILE_BYTES } from "../host/file-tree";
import { resolve } from "../host/path";
import { DCONF_PATH } from "../state/dconf-database";
import { readDconfDump } from "../views/formats/dconf";
import type { FileView } from "../views/view";
import { existingFolder } from "./grade-home";
import { respellHome } from "./home-spelling";
import { COMPUTER_HOME } from "./plan-schema";
import { servedViews } from "./served-home";
import { spellsHome } from "./shipped-seed";
import { parseVerifierRequest, type ServedState, type VerifierRequest } from "./verifier-request";

/** A tree of the given paths and the folders above them. Nothing is written to disk, since an agent chose the names. */
function treeOf(readings: ReadonlyMap<string, () => FileReading>, emptyFolders: readonly string[]): FileTree {
  const paths = [...readings.keys()].sort();
  const folders = new Set(["", ...emptyFolders]);
  for (const path of [...paths, ...emptyFolders]) {
    for (const { index } of path.matchAll(/\//g)) folders.add(path.slice(0, index));
  }
  return {
    list: (folder) => ({ paths: paths.filter((path) => path !== folder && isWithin(path, folder)) }),
    read: (path) =>
      readings.get(path)?.() ?? (folders.has(path) ? { state: "not_file", type: "directory" } : { state: "absent" }),
  };
}

function sentFile(sent: string | number | null): FileReading {
  if (sent === null) return { state: "unknown", reason: "the computer did not send its bytes" };
  if (typeof sent === "number") return { state: "too_large", size: sent };
  const bytes = Buffer.from(sent, "base64");
  return bytes.length > MAX_FILE_BYTES ? { state: "too_large", size: bytes.length } : { state: "file", bytes };
}

function servedHome({ files, non_files, dconf }: ServedState): FileTree {
  const [readings, folders] = [new Map<string, () => FileReading>(), [] as string[]];
  for (const [path, type] of non_files) {
    if (type === "directory") folders.push(path);
    else readings.set(path, () => ({ state: "not_file", type }));
  }
  for (const [path, sent] of files) readings.set(path, () => sentFile(sent));
  if (dconf && "error" in dconf) readings.set(DCONF_PATH, () => ({ state: "unknown", reason: dconf.error }));
  else if (dconf) readings.set(DCONF_PATH, () => ({ state: "file", bytes: Buffer.from(dconf.keyfile) }));
  return treeOf(readings, folders);
}

/** Each file as it was laid: for `homePath` where the home's own file spells that, and otherwise as shipped. */
function embeddedSeed(entries: VerifierRequest["seed"], home: FileTree, homePath: string): FileTree {
  const [readings, folders] = [new Map<string, () => FileReading>(), [] as string[]];
  for (const [path, entry] of entries) {
    const read = (): FileReading => {
      if (entry.state !== "file") return entry;
      const [bytes, encoding] = [Bun.inflateSync(Buffer.from(entry.deflated, "base64")), entry.home_encoding];
      const wasRespelled = encoding && spellsHome(home, path, homePath, encoding);
      return { state: "file", bytes: wasRespelled ? respellHome(bytes, COMPUTER_HOME, homePath, encoding) : bytes };
    };
    if (entry.state === "not_file" && entry.type === "directory") folders.push(path);
    else readings.set(path, read);
  }
  return treeOf(readings, folders);
}

/** Where dconf's database stands as the text of its keys, so that the host needs no `dconf`. */
function withKeysFromText(file: FileView, path: string): FileView {
  const bytes = path === DCONF_PATH && file.state === "file" ? file.document.bytes : undefined;
  if (!bytes) return file;
  const view = readDconfDump(Buffer.from(bytes).toString());
  return { state: "file", document: { format: "dconf", view, error: null, bytes } };
}

/** The same tree, and a digest of all that has been read from it. */
function watched(tree: FileTree): { tree: FileTree; digest(): string } {
  const seen = new Map<string, string>();
  const read = (path: string): FileReading => {
    const reading = tree.read(path);
    if (!seen.has(path)) seen.set(path, reading.state === "file" ? sha256(reading.bytes) : reading.state);
    return reading;
  };
  return { tree: { list: tree.list, read }, digest: () => sha256(Buffer.from(JSON.stringify([...seen]))) };
}

/**
 * Grades the state in a verifier's request, or else `folder`. For a state, `read_sha256` tells the verifier whether the
 * files that the task reads have come to rest.
 */
export function gradeForVerifier(
  text: string,
  folder: string | undefined,
  end: Pick<Graded, "ending" | "windows"> = {},
): TaskResult & { read_sha256?: string } {
  const { state, served, ...request } = parseVerifierRequest(text);
  const task = parseTask(request.task, "the verifier's task");
  const seedViews = (home: FileTree, homePath: string) =>
    servedViews(embeddedSeed(request.seed, home, homePath), served, withKeysFromText);
  if (state) {
    const { tree, digest } = watched(servedHome(state));
    const home = servedViews(tree, served, state.dconf ? withKeysFromText : undefined);
    return { ...gradeViews(task, { home, seed: seedViews(tree, state.home) }), read_sha256: digest() };
  }
  if (folder === undefined) throw refusal("usage", "The request holds no state to grade.", "Pass --home FOLDER.");
  const tree = existingFolder("--home", folder);
  return gradeViews(task, { home: servedViews(tree, served), seed: seedViews(tree, resolve(folder)), ...end });
}
