import type { Root, SelectedPath } from "../capture-format/state";
import { SQLITE_LOG_SUFFIXES } from "../core/sqlite-files";
import { isWithin } from "../host/file-tree";
import { basename, isAbsolute, resolve } from "../host/path";
import { pathFromBytes, systemPath } from "../host/path-bytes";
import { isFolder, physicalPath, statOf } from "../inventory/files";
import { withCaseTwins } from "../inventory/state-directories";

type Spelled = Omit<Root, "type">;

export interface ScopeRequest {
  home: string;
  /** Resolves the caller's own paths. */
  cwd: string;
  /** Resolves the application's arguments. */
  workingDirectory: string;
  arguments: readonly string[];
  statePaths: readonly string[];
  stateDirectories: readonly string[];
  dconfDatabase: string;
  excludes: readonly string[];
  wholeHome: boolean;
}

/** Which paths a capture looks at, and which of them it retains from the start. All are physical. */
export interface Scope {
  home: string;
  roots: string[];
  contentRoots: string[];
  /** The content roots, then the rest of the home: the order in which a walk spends its entries. */
  stages: string[][];
  wholeHome: boolean;
  stateDirectories: Spelled[];
  selected: Omit<SelectedPath, "type">[];
  dconfDatabase: Spelled;
  excluded: string[];
  limitations: string[];
}

const MAX_NAME_BYTES = 255;

function spell(path: string, cwd = "/"): Spelled {
  // `..` after a link leads elsewhere than it seems to, so the physical spelling starts from the path as it was given.
  return { named: resolve(cwd, path), path: physicalPath(isAbsolute(path) ? path : `${cwd}/${path}`) };
}

/** The path that an argument names: an absolute one, a local file URL, or a relative one that exists. */
function pathInArgument(argument: string, workingDirectory: string): string | undefined {
  if (isAbsolute(argument)) return argument;
  const [, encoded] = /^file:(?:\/\/(?:localhost)?)?(\/(?!\/)[^?#]*)/i.exec(argument) ?? [];
  if (encoded !== undefined) {
    return encoded.replace(/(%[0-9a-f]{2})+/gi, (run) => pathFromBytes(Buffer.from(run.replaceAll("%", ""), "hex")));
  }
  const exists = argument !== "" && !argument.startsWith("-") && statOf(`${workingDirectory}/${argument}`);
  return exists ? argument : undefined;
}

/** A mistyped path would leave a document out, or a private folder in, and show only once the demonstration is over. */
export function missingPathNotes({ selected }: Scope, excludes: readonly string[], cwd: string): string[] {
  const isMissing = ({ path }: Spelled): boolean => !statOf(path);
  return [
    ...selected.filter(isMissing).map(({ named }) => `${named} does not exist yet. It is retained if it is created.`),
    ...excludes
      .map((path) => spell(path, cwd))
      .filter(isMissing)
      .map(({ named }) => `${named} does not exist. --exclude takes the path of one file or folder, not a pattern.`),
  ];
}

/** On its first run an application may make its folder under another letter case, as GIMP does. */
export function adoptNewTwins(scope: Scope): void {
  const known = scope.stateDirectories.map(({ named }) => named);
  for (const twin of withCaseTwins(known)) if (!known.includes(twin)) scope.stateDirectories.push(spell(twin));
}

export function planScope(request: ScopeRequest): Scope {
  const home = physicalPath(request.home);
  const excluded = [...new Set(request.excludes.map((path) => spell(path, request.cwd).path))];
  const isExcluded = (path: string): boolean => excluded.some((folder) => isWithin(path, folder));
  const limitations: string[] = [];

  const chosen: Scope["selected"] = [
    ...request.arguments
      .flatMap((argument) => pathInArgument(argument, request.workingDirectory) ?? [])
      .map((path) => ({ ...spell(path, request.workingDirectory), origin: "argument" as const })),
    ...request.statePaths.map((path) => ({ ...spell(path, request.cwd), origin: "state_path" as const })),
  ];
  const isNarrow = ({ named, path }: Spelled): boolean => {
    if (!isWithin(home, path)) return true;
    limitations.push(
      `${named} holds the whole home folder, so it was not selected. --whole-home retains all of the home.`,
    );
    return false;
  };
  const selected = chosen
    .filter(
      (each, index) =>
        index === chosen.findIndex(({ named, origin }) => named === each.named && origin === each.origin),
    )
    .filter((each) => (each.origin === "state_path" && each.path === home) || isNarrow(each));
  for (const { named } of selected.filter(({ path }) => isExcluded(path))) {
    limitations.push(`${named} was selected but is excluded, so it was not captured.`);
  }
  const stateDirectories = [...new Set(request.stateDirectories)].map((path) => spell(path)).filter(isNarrow);
  const dconfDatabase = spell(request.dconfDatabase);

  const logs = selected
    .filter(({ path }) => !isFolder(path))
    .flatMap(({ path }) => SQLITE_LOG_SUFFIXES.map((suffix) => path + suffix))
    .filter((path) => Buffer.byteLength(systemPath(basename(path))) <= MAX_NAME_BYTES);
  const wanted = [
    ...selected.map(({ path }) => path),
    ...logs,
    dconfDatabase.path,
    ...stateDirectories.map(({ path }) => path),
  ];
  const contentRoots = [...new Set([...wanted, ...(request.wholeHome ? [home] : [])])].filter(
    (path) => !isExcluded(path),
  );

  const belowHome = contentRoots.filter((path) => path !== home);
  const outside = belowHome.filter(
    (path) => ![home, ...belowHome].some((root) => root !== path && isWithin(path, root)),
  );
  const walkedHome = isExcluded(home) || home === "/" ? [] : [home];
  if (walkedHome.length === 0)
    limitations.push(`The home folder ${home} was not walked: it is excluded, or is the whole file system.`);
  return {
    home,
    roots: [...walkedHome, ...outside],
    contentRoots,
    stages: [belowHome, walkedHome],
    wholeHome: request.wholeHome,
    stateDirectories,
    selected,
    dconfDatabase,
    excluded,
    limitations,
  };
}
