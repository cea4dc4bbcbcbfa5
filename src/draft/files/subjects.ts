import { tokensOf } from "../../checks/sameness/patterns";
import { haveSameBytes, type ViewSource } from "../../checks/view-source";
import { SQLITE_COMPANION } from "../../core/sqlite-files";
import { basename, dirname, extname } from "../../host/path";
import { mailboxOrSelf } from "../../views/formats/mail/maildir";
import { resolvedDocument } from "../../views/formats/office/resolved-view";
import { READERS } from "../../views/formats/table";
import { matchesGlob, textOf } from "../../views/pointer/match";
import { leavesAt } from "../../views/tree/leaves";
import { holdsRandomId } from "../../views/tree/values";
import type { Document } from "../../views/view";
import { isBackup, isOfLevelDb, namesSettings } from "../priors";
import type { FileRole, Runs, Scene } from "../scene";
import { stampPieces } from "../values/pieces";

/** A file that the seed or the demonstration's home holds. */
export interface Subject {
  /** As checks name it: its path, or a glob where the application made the name up. */
  file: string;
  path: string;
  role: FileRole;
  change: "none" | "changed" | "new" | "deleted";
  /** The seed's file that a new one was made from. */
  origin?: string | undefined;
  /** A hidden file that is one of the user's things, as a note is in a folder of notes. */
  isOneOfMany?: boolean;
  /** A new file whose name is another's, with a date or the like. */
  isCompanion?: boolean;
  /** A new hidden file below a folder that has another name in each replay, as a browser's first profile does. */
  isInMadeUpFolder?: boolean;
  /** Its path in another home. */
  pathIn(home: ViewSource): string;
}

const MOST_ORIGINS_TRIED = 50;
const MOST_VALUES_WEIGHED = 5000;

export const exists = (home: ViewSource, path: string): boolean => home.view(path).state === "file";

export function documentAt(home: ViewSource, path: string): Document | undefined {
  const file = home.view(path);
  return file.state === "file" ? file.document : undefined;
}

function filesOf(home: ViewSource, scene: Scene): string[] {
  const paths = scene.roots.flatMap((root) => {
    const below = home.list(root).paths;
    return below.length === 0 && exists(home, root) ? [root] : below;
  });
  const files = paths.filter((path) => scene.roleOf(path) !== undefined && !SQLITE_COMPANION.test(path));
  return [...new Set(files.map((path) => mailboxOrSelf(path, [home])))];
}

/** Whether two files may differ. It spares most of them the parsing. */
export function differs(left: ViewSource, leftPath: string, right: ViewSource, rightPath = leftPath): boolean {
  if (haveSameBytes(left, leftPath, right, rightPath)) return false;
  const [one, other] = [documentAt(left, leftPath), documentAt(right, rightPath)];
  if (!one || !other) return one !== other;
  if (one.error?.code === "unknown" && other.error?.code === "unknown")
    return one.error.message !== other.error.message;
  return one.text !== other.text || !Bun.deepEquals(one.view ?? one.bytes, other.view ?? other.bytes);
}

function valuesOf(home: ViewSource, path: string): Set<string> {
  const stored = documentAt(home, path);
  const { format, view } = stored ? resolvedDocument(stored) : { format: "binary" as const, view: null };
  if (view === null) return new Set();
  const leaves = Iterator.from(leavesAt(format, view, format === "text" ? ["lines"] : [])).take(MOST_VALUES_WEIGHED);
  return new Set(leaves.map(({ names, value }) => `${names.at(-1)}=${textOf(value)}`));
}

const share = (left: Set<string>, right: Set<string>): number =>
  left.intersection(right).size / Math.max(left.size, right.size, 1);

/** The seed's file that a new one is a copy of, or mostly repeats. One that is gone is the likelier. */
function originOf(path: string, candidates: readonly string[], { seed, end }: Runs): string | undefined {
  const byGone = candidates.toSorted((left, right) => Number(exists(end, left)) - Number(exists(end, right)));
  const copied = documentAt(end, path)?.bytes?.length
    ? byGone.find((other) => haveSameBytes(seed, other, end, path))
    : undefined;
  if (copied !== undefined) return copied;
  const alike = byGone.filter((other) => extname(other) === extname(path)).slice(0, MOST_ORIGINS_TRIED);
  const own = alike.length > 0 ? valuesOf(end, path) : new Set<string>();
  const weighed = alike.map((other) => ({
    other,
    share: share(own, valuesOf(seed, other)) + (exists(end, other) ? 0 : 0.1),
  }));
  return weighed.filter((each) => each.share > 0.6).sort((left, right) => right.share - left.share)[0]?.other;
}

export function filesFitting(glob: string, home: ViewSource): string[] {
  const { paths } = home.list(dirname(glob).replace(/^\.$/, ""));
  const pieces = basename(glob).split("*");
  return paths.filter((path) => dirname(path) === dirname(glob) && matchesGlob(basename(path), pieces));
}

/** The glob for a name that the application made up: it is another in each replay, or else it holds a time or a random id. */
function globOf(path: string, { seed, end, replays }: Runs, scene: Scene): string | undefined {
  if (replays.length > 0 && scene.isCalibrated && replays.every((replay) => exists(replay, path))) return undefined;
  const [folder, extension] = [dirname(path), extname(path)];
  const stem = basename(path, extension);
  const renamed = replays
    .flatMap((replay) => (exists(replay, path) ? [] : filesFitting(`${folder}/*${extension}`, replay)))
    .filter((other) => extname(other) === extension && !exists(seed, other) && !exists(end, other));
  const looksMadeUp =
    (holdsRandomId(stem) || stampPieces(stem, scene) !== undefined || /\d{9}|20\d{6}T\d{6}/.test(stem)) &&
    scene.typed.in(stem).every((text) => !/\d/.test(text));
  if (renamed.length === 0 && !looksMadeUp) return undefined;
  const tokens = tokensOf(stem);
  const first = tokens.findIndex(
    (token, at) => /\d/.test(token) || renamed.some((other) => tokensOf(basename(other, extension))[at] !== token),
  );
  return `${folder === "." ? "" : `${folder}/`}${tokens.slice(0, Math.max(first, 0)).join("")}*${extension}`;
}

/** Of another home's new files that fit the glob, the one that is most like the demonstration's. */
function counterpartOf(path: string, glob: string, home: ViewSource, { seed, end }: Runs): string {
  if (exists(home, path)) return path;
  const fitting = filesFitting(glob, home).filter((other) => !exists(seed, other));
  const own = fitting.length > 1 ? valuesOf(end, path) : undefined;
  const likeness = (other: string): number => (own ? share(own, valuesOf(home, other)) : 0);
  return fitting.sort((left, right) => likeness(right) - likeness(left))[0] ?? path;
}

const foldersAbove = (path: string): string[] => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));

/** The demonstration's new folders that no replay has, where each has a new one of its own in their place. */
function madeUpFolders({ seed, end, replays }: Runs, scene: Scene): Set<string> {
  const foldersIn = (home: ViewSource) => new Set(filesOf(home, scene).flatMap(foldersAbove));
  const [seeded, ended] = [foldersIn(seed), foldersIn(end)];
  const replayed = replays.map((replay) => foldersIn(replay).difference(seeded));
  const isReplaced = (folder: string, theirs: Set<string>): boolean =>
    !theirs.has(folder) && [...theirs].some((other) => !ended.has(other) && dirname(other) === dirname(folder));
  const added = replays.length > 0 ? [...ended.difference(seeded)] : [];
  return new Set(added.filter((folder) => replayed.every((theirs) => isReplaced(folder, theirs))));
}

/** Every file of the seed and of the demonstration's home that a task may speak of, documents first. */
export function subjectsOf(runs: Runs, scene: Scene): Subject[] {
  const { seed, end, idles } = runs;
  const [seeded, ended] = [new Set(filesOf(seed, scene)), new Set(filesOf(end, scene))];
  const madeUp = madeUpFolders(runs, scene);
  const changeOf = (path: string): Subject["change"] => {
    if (seeded.has(path) !== ended.has(path)) return seeded.has(path) ? "deleted" : "new";
    return differs(seed, path, end) ? "changed" : "none";
  };
  const subjects = [...seeded.union(ended)].sort().map((path): Subject => {
    const change = changeOf(path);
    const format = change === "none" ? undefined : (documentAt(end, path) ?? documentAt(seed, path))?.format;
    // Mail is among the user's documents, although its program keeps it beside the settings.
    const isMail = format && READERS[format].isAlwaysDocument;
    // So is a dot file among them that no run touches.
    const isKeptBeside =
      change === "none" &&
      !path.startsWith(".") &&
      [...idles, ...runs.replays].every((home) => !differs(seed, path, home));
    const role = isMail || isKeptBeside ? "document" : (scene.roleOf(path) ?? "hidden");
    const glob = change === "new" ? globOf(path, runs, scene) : undefined;
    const pathIn = (home: ViewSource): string => (glob ? counterpartOf(path, glob, home, runs) : path);
    const isInMadeUpFolder = role === "hidden" && foldersAbove(path).some((folder) => madeUp.has(folder));
    return { file: glob ?? path, path, role, change, isInMadeUpFolder, pathIn };
  });
  const edited = subjects
    .filter(({ change, file, path }) => change !== "none" && file === path)
    .map(({ path }) => basename(path));
  const kindOf = ({ path }: Subject): string => `${dirname(path)}/*${extname(path)}`;
  const byKind = Map.groupBy(subjects, kindOf);
  for (const subject of subjects.filter(({ change }) => change === "new" || change === "deleted")) {
    const { path, file, role, change } = subject;
    const name = basename(path);
    const isCopyOf = (other: string): boolean =>
      file === path
        ? role === "hidden" && name.startsWith(`${other}.`)
        : name !== other && name.startsWith(extname(name) === extname(other) ? basename(other, extname(other)) : other);
    subject.isCompanion = change === "new" && edited.some(isCopyOf);
    if (subject.isCompanion) continue;
    const siblings = byKind.get(kindOf(subject)) ?? [];
    const isByIdle = idles.some((idle) => exists(idle, subject.pathIn(idle)) === (change === "new"));
    const hasSeededSibling = siblings.some((other) => other !== subject && other.change !== "new");
    const isOfKind = file !== path || (extname(path) !== "" && !namesSettings(name) && hasSeededSibling);
    if (role === "hidden" && isOfKind && !isByIdle && !isBackup(path) && !isOfLevelDb(path))
      for (const each of siblings) each.isOneOfMany = true;
    if (change !== "new" || file !== path) continue;
    const kin = role === "document" ? subjects.filter((each) => each.role === role) : subject.isOneOfMany && siblings;
    const candidates = (kin || []).filter((each) => each.change !== "new").map((each) => each.path);
    subject.origin = originOf(path, candidates, runs);
  }
  return subjects.sort((left, right) => Number(left.role !== "document") - Number(right.role !== "document"));
}
