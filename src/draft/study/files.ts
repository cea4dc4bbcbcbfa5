import { haveSameBytes, type ViewSource } from "../../checks/view-source";
import { canonicalJson } from "../../core/json";
import { SQLITE_COMPANION } from "../../core/sqlite-files";
import { basename, dirname, extname } from "../../host/path";
import { isHidden } from "../../state/transient";
import { mailboxOrSelf } from "../../views/formats/mail/maildir";
import { READERS } from "../../views/formats/table";
import { factsOf } from "../../views/tree/nodes";
import { partsOf } from "../../views/tree/parts";
import { holdsRandomId } from "../../views/tree/values";
import { type FileView, valueAt } from "../../views/view";
import { holdsTime } from "../signs";
import type { FileRole, Runs, Scene } from "./runs";

export interface ChangedFile {
  path: string;
  role: FileRole;
  /** The seed's file that this one was made from: itself, another after "save as" or a rename, or none. */
  origin: string | undefined;
  isDeleted: boolean;
}

export const isBackup = (path: string): boolean =>
  /~$|[._-](?:bak|backup|old|orig|tmp)\d*$|(?:^|\/)backups?\//i.test(path);

export const exists = (home: ViewSource, path: string): boolean => home.view(path).state === "file";

/** Mail is among the user's documents, although its program keeps it beside the settings. */
export function withRolesByFormat(scene: Scene, { seed, end }: Runs): Scene {
  const isDocument = (file: FileView): boolean =>
    file.state === "file" && READERS[file.document.format].isAlwaysDocument === true;
  const roleOf = (path: string): FileRole | undefined => {
    const role = scene.roleOf(path);
    return role === "settings" && [seed, end].some((home) => isDocument(home.view(path))) ? "document" : role;
  };
  return { ...scene, roleOf };
}

export function filesOf(home: ViewSource, scene: Scene): string[] {
  const paths = scene.roots.flatMap((root) => (exists(home, root) ? [root] : home.list(root).paths));
  const files = paths.filter((path) => scene.roleOf(path) !== undefined && !SQLITE_COMPANION.test(path));
  return [...new Set(files.map((path) => mailboxOrSelf(path, [home])))];
}

function contentKey(file: FileView): string {
  if (file.state !== "file") return file.state;
  const { view, bytes, text, error } = file.document;
  return text ?? (view === null ? `${error?.code} ${Bun.hash(bytes ?? "")}` : canonicalJson(view));
}

export function differs(left: ViewSource, right: ViewSource, path: string): boolean {
  return !haveSameBytes(left, path, right, path) && contentKey(left.view(path)) !== contentKey(right.view(path));
}

export function namesFile(scene: Scene, path: string): boolean {
  const name = basename(path);
  return [name, basename(name, extname(name))].some((each) => scene.prompt.states(each) !== undefined);
}

/** A backup, or something else that the application left beside the documents of its own accord. */
function isByProduct(path: string, runs: Runs, scene: Scene, seedFiles: readonly string[]): boolean {
  if (exists(runs.seed, path) && !isBackup(path)) return false;
  if (scene.prompt.states(basename(path))) return false;
  if (isBackup(path)) return true;
  if (scene.roleOf(path) === "settings")
    return !namesFile(scene, path) && (holdsTime(basename(path)) || holdsRandomId(basename(path)));
  return (
    isHidden(path) ||
    seedFiles.some((other) => path.startsWith(other) && path !== other) ||
    runs.idles.some((idle) => exists(idle, path)) ||
    (!namesFile(scene, path) &&
      (holdsTime(basename(path)) || holdsRandomId(path) || runs.replays.some((replay) => !exists(replay, path))))
  );
}

function valuesOf(file: FileView): Set<string> {
  const parts = [...partsOf(file).values()];
  const values = parts.flatMap(({ view, format }) => {
    const content =
      format === "xml" || format === "text" ? (valueAt(view, [format === "xml" ? "root" : "lines"]) ?? null) : view;
    return factsOf(content, 5000).map(({ name, value }) => `${name}=${value}`);
  });
  return new Set(parts.length > 0 ? values : [contentKey(file)]);
}

/** The seed's document that a new one mostly repeats. */
function originOf(path: string, runs: Runs, scene: Scene, candidates: readonly string[]): string | undefined {
  const own = valuesOf(runs.end.view(path));
  let [origin, best]: [string | undefined, number] = [undefined, 0.5];
  for (const candidate of candidates.filter((other) => extname(other) === extname(path)).slice(0, 50)) {
    const theirs = valuesOf(runs.seed.view(candidate));
    const share = own.intersection(theirs).size / Math.max(own.size, theirs.size);
    const isPointedAt = !exists(runs.end, candidate) || scene.prompt.states(basename(candidate));
    if (share > best && (isPointedAt || share > 0.8)) [origin, best] = [candidate, share];
  }
  return origin;
}

/** The files that the demonstration changed, documents first, without by-products. */
export function changedFiles(runs: Runs, scene: Scene): ChangedFile[] {
  const seedFiles = filesOf(runs.seed, scene);
  const paths = [...new Set([...seedFiles, ...filesOf(runs.end, scene)])]
    .sort()
    .filter((path) => differs(runs.seed, runs.end, path) && !isByProduct(path, runs, scene, seedFiles));
  const files = paths.map((path): ChangedFile => {
    const role = scene.roleOf(path) ?? "settings";
    const isDeleted = runs.end.view(path).state === "absent";
    if (runs.seed.view(path).state !== "absent") return { path, role, origin: path, isDeleted };
    const likely = (other: string): boolean =>
      scene.roleOf(other) === "document" &&
      (!exists(runs.end, other) || namesFile(scene, other) || dirname(other) === dirname(path));
    return {
      path,
      role,
      origin: role === "document" ? originOf(path, runs, scene, seedFiles.filter(likely)) : undefined,
      isDeleted,
    };
  });
  return files.sort((left, right) => Number(left.role !== "document") - Number(right.role !== "document"));
}
