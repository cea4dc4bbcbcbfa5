import { SQLITE_LOG_SUFFIXES } from "../core/sqlite-files";
import { isWithin } from "../host/file-tree";
import { DCONF_PATH } from "./dconf-database";
import { ancestorsOf } from "./home-paths";

/** Every application keeps something in these, so none owns them whole. */
const SHARED_FOLDERS = new Set([
  ...[".config", ".config/dconf", ".local", ".local/share", ".local/state", ".cache"],
  // XFCE's desktop keeps its own settings beside each application's channel.
  ...[".config/xfce4", ".config/xfce4/xfconf", ".config/xfce4/xfconf/xfce-perchannel-xml"],
]);

export interface Claim {
  homePath: string;
  /** The innermost state directory or selected folder that holds it. */
  root: string | undefined;
  isFolder: boolean;
  isDatabase(): boolean;
}

const canOwn = (path: string | undefined): path is string => Boolean(path) && !SHARED_FOLDERS.has(path ?? "");

function pathsFor(claim: Claim, inWholeHome: boolean): string[] {
  const { homePath, root, isFolder } = claim;
  const folders = [...ancestorsOf(homePath), ...(isFolder ? [homePath] : [])];
  const folder = (inWholeHome ? folders : [root, folders.at(-1)]).find(canOwn);
  if (folder) return [folder];
  if (isFolder) return [];
  // A log that appears later must be served and reset with its database.
  return claim.isDatabase() ? [homePath, ...SQLITE_LOG_SUFFIXES.map((suffix) => homePath + suffix)] : [homePath];
}

/** The files and folders that an environment seeds, serves and resets: sorted, and none within another. */
export function ownedPathsOf(claims: Iterable<Claim>, wholeHome: boolean): string[] {
  const owned = new Set<string>();
  for (const claim of claims) {
    if (claim.homePath !== DCONF_PATH) for (const path of pathsFor(claim, wholeHome)) owned.add(path);
  }
  return [...owned].filter((path) => !ancestorsOf(path).some((folder) => owned.has(folder))).sort();
}

export function isOwned(homePath: string, ownedPaths: readonly string[]): boolean {
  return ownedPaths.some((owned) => isWithin(homePath, owned));
}
