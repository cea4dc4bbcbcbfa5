import type { Ending } from "../core/ending";
import type { ShownWindow } from "../core/shown-windows";
import { SQLITE_LOG_SUFFIXES } from "../core/sqlite-files";
import type { FileTree, Listing } from "../host/file-tree";
import { asStated, resolvedDocument } from "../views/formats/office/resolved-view";
import { READERS } from "../views/formats/table";
import type { Document, FileView, Format, ViewError } from "../views/view";
import { viewFile } from "../views/view-file";
import { Obstacle } from "./result";

/** Parsed files by relative path. */
export interface ViewSource {
  view(path: string): FileView;
  list(folder: string): Listing;
}

export interface Sources {
  home: ViewSource;
  /** Only `unchanged` and `matches` read it. */
  seed?: ViewSource | undefined;
  ending?: Ending | undefined;
  /** Without them, a check on them is undecided. */
  windows?: readonly ShownWindow[] | undefined;
}

const treeBehind = new WeakMap<ViewSource, FileTree>();

/** Parses each file of a tree once, however many checks read it. */
export const viewsOf = (tree: FileTree): ViewSource => narrowedViewsOf(tree, (file) => file);

/** As `viewsOf`, with what `narrowed` leaves of each view. */
export function narrowedViewsOf(tree: FileTree, narrowed: (file: FileView, path: string) => FileView): ViewSource {
  const parsed = new Map<string, FileView>();
  const source: ViewSource = {
    list: (folder) => tree.list(folder),
    view: (path) => parsed.getOrInsertComputed(path, () => narrowed(viewFile(tree, path), path)),
  };
  treeBehind.set(source, tree);
  return source;
}

function mappedViews(source: ViewSource, mapped: (document: Document) => Document): ViewSource {
  const views: ViewSource = {
    list: source.list,
    view(path) {
      const file = source.view(path);
      return file.state === "file" ? { ...file, document: mapped(file.document) } : file;
    },
  };
  const tree = treeBehind.get(source);
  if (tree) treeBehind.set(views, tree);
  return views;
}

/** The same files, with those that are office files in their resolved view. */
export const resolvedViews = (source: ViewSource): ViewSource => mappedViews(source, resolvedDocument);

/** The same files, for a check with `as_stated`. */
export const statedSources = ({ home, seed }: Sources): Sources => ({
  home: mappedViews(home, asStated),
  seed: seed && mappedViews(seed, asStated),
});

/** Whether two files are known to be equal without parsing them: the same bytes, and no database log beside either. */
export function haveSameBytes(left: ViewSource, leftPath: string, right: ViewSource, rightPath: string): boolean {
  const plainBytes = (source: ViewSource, path: string): Uint8Array | undefined => {
    const tree = treeBehind.get(source);
    if (!tree || SQLITE_LOG_SUFFIXES.some((suffix) => tree.read(path + suffix).state !== "absent")) return undefined;
    const reading = tree.read(path);
    return reading.state === "file" ? reading.bytes : undefined;
  };
  const first = plainBytes(left, leftPath);
  const second = first && plainBytes(right, rightPath);
  return first !== undefined && second !== undefined && Buffer.compare(first, second) === 0;
}

const NON_FILE_NAMES = { directory: "a folder", symlink: "a link that leads out of the home", other: "a special file" };

export const formatName = (format: Format): string => READERS[format].inWords;

/** What is at a path, in words. */
export function describeFile(file: FileView): string {
  if (file.state === "file") return formatName(file.document.format);
  return file.state === "absent" ? "no such file" : NON_FILE_NAMES[file.type];
}

export function obstacleOf(error: ViewError): Obstacle {
  if (error.code === "unknown") return new Obstacle("undecided", `could not be read: ${error.message}`);
  return new Obstacle("fail", `${error.code === "malformed" ? "malformed content" : "past a limit"}: ${error.message}`);
}

export function wrongFormat(document: Pick<Document, "format" | "notes">, wanted: string): Obstacle {
  const notes = document.notes?.length ? ` (${document.notes.join(" ")})` : "";
  return new Obstacle("fail", `${formatName(document.format)}, not ${wanted}${notes}`);
}
