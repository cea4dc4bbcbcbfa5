import { addressedView } from "../../checks/addressed-view";
import { Obstacle } from "../../checks/result";
import { treePathOf } from "../../checks/task/check-schema";
import { refusal } from "../../core/errors";
import type { Json } from "../../core/json";
import type { Job } from "../../core/progress";
import { folderTree } from "../../host/folder-tree";
import { isHidden, transientKind } from "../../state/transient";
import { diffPaths, type FileDiff } from "../../views/diff/paths";
import { resolvePointer } from "../../views/pointer/resolve";
import { PointerSyntaxError, parsePointer } from "../../views/pointer/syntax";
import type { Document } from "../../views/view";
import { viewFile } from "../../views/view-file";
import { isBookkeeping } from "../../views/wording/changes";
import type { AuthoringSession } from "./authoring-session";
import { abridged, page, shortList } from "./brief";
import { homeAt } from "./checkpoints";

/** A save also moves cursors and dates, so a document needs room for more than its first few changes. */
const OVERVIEW_CHARACTERS = { document: 6000, hidden: 1200 };
const VALUE_CHARACTERS = { overview: 200, oneFile: 1500 };

/** Puts an office document's bookkeeping last, and leaves out changes that only spell the same content differently. */
function changesOf({ changes, format }: FileDiff, characters: number) {
  return changes
    .filter(({ spelling }) => !spelling)
    .toSorted((left, right) => Number(isBookkeeping(left, format)) - Number(isBookkeeping(right, format)))
    .map(({ kind, pointer, from, before, after }) => ({
      kind,
      pointer,
      from,
      before: abridged(before, characters),
      after: abridged(after, characters),
    }));
}

function headingOf({ path, status, format, truncated, comments, error }: FileDiff) {
  return {
    path,
    status,
    format,
    moreThanListed: truncated || undefined,
    comments: comments && abridged(comments, 600),
    problem: error?.message,
  };
}

/** The files that differ between two homes, documents first, without locks, caches and logs. */
export function lastingChanges(before: string, after: string, job: Job) {
  const { files, limitations } = diffPaths(before, after, {}, job);
  return { all: files, lasting: files.filter(({ path }) => !transientKind(path)), limitations };
}

export async function showChanges(
  session: AuthoringSession,
  { from, to, path, offset }: { from: string; to: string; path?: string; offset?: number },
  job: Job,
) {
  const [before, after] = [await homeAt(session, from, job), await homeAt(session, to, job)];
  const { all, lasting, limitations } = lastingChanges(before, after, job);
  const span = { from, to, ...(limitations.length > 0 && { limitations: shortList(limitations) }) };
  if (path === undefined) {
    const files = lasting.map((file) => ({
      ...headingOf(file),
      changes: page(
        changesOf(file, VALUE_CHARACTERS.overview),
        0,
        OVERVIEW_CHARACTERS[isHidden(file.path) ? "hidden" : "document"],
      ),
    }));
    return { ...span, files: page(files, offset), transientFiles: all.length - lasting.length };
  }
  const file = all.find((each) => each.path === treePathOf(path));
  if (file) return { ...span, ...headingOf(file), changes: page(changesOf(file, VALUE_CHARACTERS.oneFile), offset) };
  if (folderTree(after).read(treePathOf(path)).state === "file") return { ...span, path, status: "unchanged" };
  throw refusal("path_not_found", `The home holds no file ${path}.`, "Leave out path to see which files changed.");
}

function valueAt(document: Document, path: string, pointer: string): Json {
  const invalid = (cause: string) => refusal("pointer_invalid", cause, "Try a shorter pointer, or none.");
  try {
    const segments = parsePointer(pointer);
    const found = resolvePointer(addressedView(document, path, segments), segments);
    if (found.state === "found") return found.value;
    const matches = found.state === "several" ? `${found.count} members` : "nothing";
    throw invalid(`Step ${found.depth + 1} of the pointer matches ${matches} in ${path}.`);
  } catch (error) {
    throw error instanceof PointerSyntaxError || error instanceof Obstacle ? invalid(error.message) : error;
  }
}

/** A file as checks see it, or a folder's files. No link is followed out of the home. */
export async function viewHomeFile(
  session: AuthoringSession,
  { at, path = "", pointer, offset }: { at: string; path?: string; pointer?: string; offset?: number },
  job: Job,
) {
  const home = folderTree(await homeAt(session, at, job));
  const inHome = treePathOf(path);
  const found = viewFile(home, inHome);
  if (found.state === "absent") {
    throw refusal("path_not_found", `The home holds no ${path} at "${at}".`, "Leave out path to list its files.");
  }
  if (found.state === "not_file" && found.type === "directory") {
    const { paths, incomplete } = home.list(inHome);
    return { at, path, files: page(paths, offset), incomplete };
  }
  if (found.state === "not_file") {
    const what = found.type === "symlink" ? "a link that leads out of the home" : "a pipe, a device or a socket";
    throw refusal("not_a_file", `${path} is ${what}.`, "Name a file.");
  }
  const { format, view, error } = found.document;
  const value = pointer ? valueAt(found.document, inHome, pointer) : view;
  const shown = Array.isArray(value) ? { members: page(value, offset) } : { value: abridged(value) };
  return { at, path, format, problem: error?.message, ...shown };
}
