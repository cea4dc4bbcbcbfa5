import { refusal } from "../../core/errors";
import type { Job } from "../../core/progress";
import { SQLITE_COMPANION, SQLITE_LOG_SUFFIXES } from "../../core/sqlite-files";
import { basename, join } from "../../host/path";
import { PRINTED } from "../cuts";
import { isMailboxPath, mailboxOrSelf } from "../formats/mail/maildir";
import { openPath, type Side } from "../named-path";
import { type PrintedDiff, printedDiff } from "../printed";
import type { Document, FileView } from "../view";
import { viewBytes, viewFile } from "../view-file";
import { diffDocuments, resolvedPair } from "./documents";
import { diffEntries } from "./entries";

/** `rewritten`: other bytes that hold the same content. `retyped`: a file on one side, a link or the like on the other. */
export type FileStatus = "created" | "deleted" | "modified" | "rewritten" | "retyped" | "unknown";
export type FileDiff = { path: string; status: FileStatus } & PrintedDiff;

export interface PathsDiff {
  old: string;
  new: string;
  /** Only those that differ. Visible paths come first, since that is where documents are. */
  files: FileDiff[];
  unchanged_files: number;
  limitations: string[];
}

/** Of folders, only a Maildir has a view. */
export function viewPath(given: string): Document {
  const { tree, path, folder } = openPath(given);
  const found = viewFile(tree, folder === undefined ? path : "cur");
  if (folder !== undefined && (found.state !== "file" || found.document.format !== "mail"))
    throw refusal("not_a_file", `${given} is not a file.`, `Name a file, such as ${join(given, "FILE")}.`);
  return found.state === "file" ? found.document : viewBytes(new Uint8Array(), path);
}

function sameReading(before: Side, after: Side, suffix: string): boolean {
  const [left, right] = [before.tree.read(before.path + suffix), after.tree.read(after.path + suffix)];
  if (left.state === "file" && right.state === "file") return Buffer.compare(left.bytes, right.bytes) === 0;
  return left.state !== "unknown" && left.state !== "too_large" && Bun.deepEquals(left, right);
}

const documentOf = (found: FileView): Document | undefined => (found.state === "file" ? found.document : undefined);

function statusOf(before: FileView, after: FileView, diff: PrintedDiff): FileStatus {
  if (before.state === "absent") return "created";
  if (after.state === "absent") return "deleted";
  if (diff.error && diff.change_count === 0) return "unknown";
  if (before.state !== "file" || after.state !== "file") return "retyped";
  return diff.change_count > diff.spelling_count || diff.comments ? "modified" : "rewritten";
}

interface DiffOptions {
  full?: boolean | undefined;
  /** Compares office files in their resolved view. */
  resolved?: boolean;
  /** Of two folders, only these paths are compared. */
  isWanted?: ((path: string) => boolean) | undefined;
}

function diffFile(path: string, before: Side, after: Side, { full, resolved }: DiffOptions): FileDiff | undefined {
  const isSame = (suffix: string): boolean => !isMailboxPath(path) && sameReading(before, after, suffix);
  if (["", ...SQLITE_LOG_SUFFIXES].every(isSame)) return undefined;
  const [oldView, newView] = [viewFile(before.tree, before.path), viewFile(after.tree, after.path)];
  const limit = full ? undefined : PRINTED.changes;
  const stored = [documentOf(oldView), documentOf(newView)] as const;
  const [was, is] = resolved ? resolvedPair(...stored) : stored;
  const diff = printedDiff(diffDocuments(was, is, { limit }), { full });
  if (diff.format !== "sqlite" && sameReading(before, after, "") && (diff.format !== "mail" || diff.change_count === 0))
    return undefined;
  return { path, status: statusOf(oldView, newView, diff), ...diff };
}

export const isHidden = (path: string): boolean => /(?:^|\/)\./.test(path);

function diffFolders(before: Side, after: Side, options: DiffOptions, job: Pick<Job, "progress">) {
  const listings = [before.tree.list(""), after.tree.list("")];
  const homes = [before, after].map(({ tree }) => {
    const views = new Map<string, FileView>();
    return { view: (path: string) => views.getOrInsertComputed(path, () => viewFile(tree, path)) };
  });
  const listed = new Set(listings.flatMap((listing) => listing.paths).filter(options.isWanted ?? (() => true)));
  const paths = [...new Set([...listed].map((path) => mailboxOrSelf(path, homes)))].sort();
  const files = paths.flatMap((path, done) => {
    job.progress({ phase: "diff", message: "Comparing files", count: { done, total: paths.length } });
    const content = diffFile(path, { ...before, path }, { ...after, path }, options);
    const entry = diffEntries(join(before.folder ?? "", path), join(after.folder ?? "", path));
    if (!entry) return content ?? [];
    const file = content ?? { path, status: entry.status, ...printedDiff(diffDocuments(undefined, undefined)) };
    return { ...file, notes: [...(content?.notes ?? []), entry.note] };
  });
  // A database's log is read with the database.
  const databases = new Set(files.filter((file) => file.format === "sqlite").map((file) => file.path));
  const isLog = ({ path }: FileDiff): boolean =>
    SQLITE_COMPANION.test(path) && databases.has(path.replace(SQLITE_COMPANION, ""));
  return {
    files: files
      .filter((file) => !isLog(file))
      .sort((left, right) => Number(isHidden(left.path)) - Number(isHidden(right.path))),
    unchanged_files: paths.length - files.length,
    limitations: listings.flatMap(({ incomplete }) =>
      incomplete ? `Some files could not be listed: ${incomplete}` : [],
    ),
  };
}

/** The changes between two files, or between two folders. */
export function diffPaths(
  oldPath: string,
  newPath: string,
  options: DiffOptions,
  job: Pick<Job, "progress">,
): PathsDiff {
  const [before, after] = [openPath(oldPath, basename(newPath)), openPath(newPath, basename(oldPath))];
  if (!before.folder !== !after.folder) {
    const [folder, file] = before.folder ? [oldPath, newPath] : [newPath, oldPath];
    throw refusal("diff_mismatch", `${folder} is a folder and ${file} is a file.`, "Name two files or two folders.");
  }
  const named = { old: oldPath, new: newPath };
  if (before.folder) return { ...named, ...diffFolders(before, after, options, job) };
  const file = diffFile(newPath, before, after, options);
  return { ...named, files: file ? [file] : [], unchanged_files: file ? 0 : 1, limitations: [] };
}
