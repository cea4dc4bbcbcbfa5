import type { CaptureResult } from "../capture-format/capture";
import type { History } from "../capture-format/history";
import type { Root } from "../capture-format/state";
import { SQLITE_LOG_SUFFIXES } from "../core/sqlite-files";
import { isWithin } from "../host/file-tree";
import { basename, dirname, join } from "../host/path";
import { DCONF_PATH } from "./dconf-database";

/** A capture records physical paths. A seed spells each as the application named it, relative to the home. */
export interface HomePaths {
  /** Undefined for a path that has no place in a seed. */
  homePathOf(physical: string): string | undefined;
  physicalOf(homePath: string): string;
  /** Every recorded path that has a place, by that place, sorted. */
  recorded: ReadonlyMap<string, string>;
  /** Files that lost their place to another. */
  collisions: { homePath: string; used: string; leftOut: string }[];
  /** What the launch names outside the home, and the place that it was given. */
  broughtIn: { named: string; homePath: string }[];
}

interface Spelling {
  physical: string;
  homePath: string;
}

export function relativeTo(path: string, folder: string): string | undefined {
  if (!isWithin(path, folder)) return undefined;
  return path.slice(folder.length).replace(/^\//, "");
}

/** The folders that hold a relative path, outermost first. */
export function ancestorsOf(path: string): string[] {
  const folders: string[] = [];
  for (let slash = path.indexOf("/"); slash >= 0; slash = path.indexOf("/", slash + 1))
    folders.push(path.slice(0, slash));
  return folders;
}

const below = (folder: string, rest: string): string => (folder && rest ? `${folder}/${rest}` : folder || rest);

function withLogs(root: Root, homePath: string): Spelling[] {
  const suffixes = root.type === "directory" ? [""] : ["", ...SQLITE_LOG_SUFFIXES];
  return suffixes.map((suffix) => ({ physical: root.path + suffix, homePath: homePath + suffix }));
}

function spellingsOf({ host, state, application }: CaptureResult, history: History) {
  const placeOf = (root: Root): string | undefined =>
    relativeTo(root.named, host.home) ?? relativeTo(root.named, host.physical_home);
  const isLinked = (root: Root): number => Number(placeOf(root) !== relativeTo(root.path, host.physical_home));
  // Of two spellings of one path the earlier wins: the caller's, then the state directory that is not a link.
  const roots = [...state.selected_paths, ...state.state_directories.toSorted((a, b) => isLinked(a) - isLinked(b))];
  const named = roots.flatMap((root) => {
    const place = placeOf(root);
    return place ? [withLogs(root, place)] : [];
  });
  const spellings: Spelling[] = [
    { physical: state.dconf_database.path, homePath: DCONF_PATH },
    ...named.flatMap((each) => each.slice(0, 1)),
    ...named.flatMap((each) => each.slice(1)),
    { physical: host.physical_home, homePath: "" },
  ];

  const broughtIn: HomePaths["broughtIn"] = [];
  const launched = (root: Root): boolean =>
    application.launch.command.some(
      (word) => word.includes(root.named) || word.includes(encodeURI(root.named.toWellFormed())),
    );
  const isTaken = (place: string): boolean =>
    spellings.some(({ homePath }) => isWithin(homePath, place)) ||
    history.paths.some((path) => isWithin(path, join(host.physical_home, place)));
  for (const root of state.selected_paths.toSorted((a, b) => a.path.length - b.path.length)) {
    if (spellings.some(({ physical }) => isWithin(root.path, physical))) continue;
    if (root.origin !== "argument" && !launched(root)) continue;
    let homePath = `Documents/${basename(root.named)}`;
    for (let copy = 2; isTaken(homePath); copy++) {
      homePath = `Documents/${basename(dirname(root.named)) || "root"}-${copy}/${basename(root.named)}`;
    }
    spellings.push(...withLogs(root, homePath));
    broughtIn.push({ named: root.named, homePath });
  }
  return { spellings, broughtIn };
}

export function homePathsOf(result: CaptureResult, history: History): HomePaths {
  const { spellings, broughtIn } = spellingsOf(result, history);
  const translator = (from: keyof Spelling, to: keyof Spelling) => {
    const targets = new Map(spellings.toReversed().map((spelling) => [spelling[from], spelling[to]]));
    return (path: string): string | undefined => {
      for (let end = path.length; ; end = Math.max(0, path.lastIndexOf("/", end - 1))) {
        const target = targets.get(path.slice(0, end));
        if (target !== undefined) return below(target, path.slice(path[end] === "/" ? end + 1 : end));
        if (end === 0) return undefined;
      }
    };
  };
  const homePathOf = translator("physical", "homePath");
  const toPhysical = translator("homePath", "physical");
  const spelledThrough = new Set(
    spellings
      .filter(({ physical, homePath }) => relativeTo(physical, result.host.physical_home) !== homePath)
      .filter(({ physical }) => history.paths.some((path) => isWithin(path, physical)))
      .flatMap(({ physical, homePath }) => (homePathOf(physical) === homePath ? [homePath] : []))
      .flatMap((homePath) => [...ancestorsOf(homePath), homePath]),
  );
  const typeAtBaseline = (path: string) => {
    const observation = history.at(path, 0);
    return observation.state === "present" ? observation.version.type : undefined;
  };

  const recorded = new Map<string, string>();
  const collisions: HomePaths["collisions"] = [];
  for (const path of history.paths) {
    const homePath = homePathOf(path);
    // A link that the application went through becomes the file or folder that it led to.
    if (!homePath || (spelledThrough.has(homePath) && typeAtBaseline(path) === "symlink")) continue;
    const rival = recorded.get(homePath);
    const wins = rival === undefined || (!typeAtBaseline(rival) && typeAtBaseline(path) !== undefined);
    if (wins) recorded.set(homePath, path);
    if (rival === undefined || typeAtBaseline(wins ? path : rival) === "directory") continue;
    collisions.push({ homePath, used: wins ? path : rival, leftOut: wins ? rival : path });
  }
  return {
    homePathOf,
    physicalOf: (homePath) => recorded.get(homePath) ?? toPhysical(homePath) ?? homePath,
    recorded: new Map([...recorded].sort(([left], [right]) => (left < right ? -1 : 1))),
    collisions,
    broughtIn,
  };
}
