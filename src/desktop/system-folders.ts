import { existsSync, lstatSync, readlinkSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { isWithin } from "../host/file-tree";
import { join, relative } from "../host/path";
import { listNames, realPath, systemPath } from "../host/path-bytes";
import { answersBelow, answersIn } from "./answers";
import { handFilledFolders } from "./hand-filled-folders";

/** Installed software, and what its packages generate on installation. */
const SOFTWARE = [
  ...["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/opt", "/sys/devices/system/cpu", "/var/cache/fontconfig"],
  ...["aspell", "dictionaries-common", "ghostscript", "texmf", "xkb"].map((name) => `/var/lib/${name}`),
];

/** What libraries, toolkits and runtimes read in /etc. The rest may describe the machine or hold credentials. */
const SHARED_SETTINGS = new RegExp(
  `^(${[
    "alternatives|ld\\.so\\..*|os-release|debian_version|locale\\.alias|protocols|services|shells|terminfo",
    "X11|xdg|fonts|gtk-.*|glvnd|drirc|vulkan|mime\\.types|magic|papersize|libpaper\\.d|paperspecs|ghostscript",
    "python3.*|perl|java-.*|mono|xml|sgml|texmf|ImageMagick-.*|gnutls",
  ].join("|")})$`,
);
const TLS_SETTINGS = ["/etc/ssl/certs", "/etc/ssl/openssl.cnf"];

/** Below the allow-list, yet where people keep their own work. */
const WORK_FOLDERS = ["/usr/src", "/usr/local/src"];

export interface Visibility {
  /** The application's package and program names. Entries of /etc and /var/lib that are named after one are shown. */
  names?: readonly string[];
  /** More host paths to show, read-only, under their own names. */
  readOnly?: readonly string[];
  /** Files and folders that stay hidden even where they lie in a folder that is shown: bundles, tasks, solutions. */
  hidden?: readonly string[];
}

const firstWord = (name: string): string => name.toLowerCase().split(/[-._\d]/)[0] ?? "";

/** Root's desktop reads files as their owner, so what other users may not read is left out. */
function isPublic(path: string): boolean {
  return ((statSync(systemPath(path), { throwIfNoEntry: false })?.mode ?? 0) & 0o004) !== 0;
}

function entriesOf(folder: string, wanted: (name: string) => boolean): string[] {
  const names = existsSync(folder) ? listNames(folder).filter(wanted) : [];
  return names.map((name) => `${folder}/${name}`).filter(isPublic);
}

function privatePartsOf(path: string): string[] {
  const found = lstatSync(systemPath(path), { throwIfNoEntry: false });
  if (!found || found.isSymbolicLink()) return [];
  if (!isPublic(path)) return [path];
  return found.isDirectory() ? listNames(path).flatMap((name) => privatePartsOf(`${path}/${name}`)) : [];
}

function show(path: string, hidden: readonly string[]): string[] {
  const found = lstatSync(systemPath(path), { throwIfNoEntry: false });
  if (!found) return [];
  const isMergedFolder = found.isSymbolicLink() && path.lastIndexOf("/") === 0;
  return isMergedFolder
    ? ["--symlink", readlinkSync(path), path]
    : ["--ro-bind-try", path, path, ...hideBelow(path, hidden)];
}

/** Covers each of the real paths `hidden` that lies below `folder`, which may be a link to where they are. */
function hideBelow(folder: string, hidden: readonly string[]): string[] {
  if (!existsSync(systemPath(folder))) return [];
  const real = realPath(folder);
  return hidden
    .filter((path) => path !== real && isWithin(path, real))
    .flatMap((path) => [
      ...(statSync(systemPath(path)).isDirectory() ? ["--tmpfs"] : ["--ro-bind", "/dev/null"]),
      join(folder, relative(real, path)),
    ]);
}

/** bubblewrap's arguments for the read-only allow-list. */
export function systemFolderArguments(visibility: Visibility): string[] {
  const words = new Set((visibility.names ?? []).map(firstWord).filter((word) => word.length > 1));
  const own = ["/etc", "/var/lib"].flatMap((folder) => entriesOf(folder, (name) => words.has(firstWord(name))));
  const shown = [...SOFTWARE, ...entriesOf("/etc", (name) => SHARED_SETTINGS.test(name)), ...TLS_SETTINGS, ...own];
  const searched = visibility.hidden ? [...handFilledFolders(), ...(visibility.readOnly ?? [])] : [];
  const answers = [
    ...searched.flatMap(answersBelow),
    ...(visibility.hidden ?? []).flatMap((path) => [path, ...answersIn(path)]),
  ];
  // Longest first: a path below one that is already hidden would be created again as its own mount point.
  const hidden = [...WORK_FOLDERS, homedir(), ...own.flatMap(privatePartsOf), ...new Set(answers)]
    .flatMap((path) => (existsSync(systemPath(path)) ? realPath(path) : []))
    .sort((a, b) => b.length - a.length);
  // Shortest first, so that a program which lies in a hidden folder of an exposed one is shown again.
  const exposed = (visibility.readOnly ?? []).toSorted((a, b) => a.length - b.length);
  return [
    ...shown.flatMap((path) => show(path, hidden)),
    ...exposed.flatMap((path) => ["--ro-bind-try", path, path, ...hideBelow(path, hidden)]),
  ];
}
