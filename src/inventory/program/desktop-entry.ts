import { refusal } from "../../core/errors";
import { nearestName } from "../../core/nearest-name";
import { basename, join, relative, resolve } from "../../host/path";
import type { Variables } from "../../host/programs";
import { bytesOf, isFile, isFolder, namesIn } from "../files";
import { dataFolders } from "../xdg";
import { ExecLineError, expandExecLine } from "./exec-line";

export interface DesktopEntry {
  /** Without `.desktop`. */
  id: string;
  path: string;
  name: string;
  exec: string;
  command: string[];
  workingDirectory: string | undefined;
  startupWmClass: string | undefined;
  wantsTerminal: boolean;
}

const SUFFIX = ".desktop";
const ESCAPES: Readonly<Record<string, string>> = { s: " ", n: "\n", t: "\t", r: "\r", "\\": "\\" };

/** An id spells the path below `applications/` with hyphens for slashes, so any hyphen may stand for a subfolder. */
function findById(folder: string, fileId: string): string | undefined {
  if (isFile(join(folder, fileId))) return join(folder, fileId);
  for (const { index } of fileId.matchAll(/-/g)) {
    const name = fileId.slice(0, index);
    if (/^\.{0,2}$/.test(name) || !isFolder(join(folder, name))) continue;
    const found = findById(join(folder, name), fileId.slice(index + 1));
    if (found) return found;
  }
  return undefined;
}

function suggestId(typed: string, folders: readonly string[]): string | undefined {
  const ids = folders.flatMap(namesIn).flatMap((name) => (name.endsWith(SUFFIX) ? [basename(name, SUFFIX)] : []));
  const wanted = basename(typed, SUFFIX).toLowerCase();
  return ids.find((id) => id.toLowerCase().endsWith(`.${wanted}`)) ?? nearestName(wanted, ids);
}

function locate(idOrPath: string, folders: readonly string[], cwd: string): string {
  if (!idOrPath.includes("/")) {
    // An id may itself end in ".desktop", as Telegram's does.
    const fileIds = idOrPath.endsWith(SUFFIX) ? [idOrPath, idOrPath + SUFFIX] : [idOrPath + SUFFIX];
    const found = fileIds.flatMap((fileId) => folders.map((folder) => findById(folder, fileId))).find(Boolean);
    if (found) return found;
  }
  const path = resolve(cwd, idOrPath);
  if ((idOrPath.includes("/") || idOrPath.endsWith(SUFFIX)) && isFile(path)) return path;
  const nearest = suggestId(idOrPath, folders);
  throw refusal(
    "desktop_entry_not_found",
    idOrPath.includes("/")
      ? `The desktop entry ${path} is not a file.`
      : `There is no desktop entry ${idOrPath} in ${folders.join(", ")}.`,
    nearest ? `Did you mean ${nearest}?` : "Install the application, or name its program with --executable.",
  );
}

function readGroup(text: string, name: string): Map<string, string> {
  const keys = new Map<string, string>();
  let inGroup = false;
  for (const line of text.split("\n").map((raw) => raw.trim())) {
    if (line.startsWith("[")) inGroup = line === `[${name}]`;
    const [, key, value = ""] = /^([A-Za-z0-9-]+)\s*=\s*(.*)$/s.exec(line) ?? [];
    if (!inGroup || key === undefined) continue;
    keys.set(
      key,
      value.replace(/\\(.)/g, (written, letter: string) => ESCAPES[letter] ?? written),
    );
  }
  return keys;
}

/**
 * The command with which the session bus would start the service `busName`, as an entry's Exec line. rea runs it
 * itself, so that it owns the process. Without GApplication's flag, the program opens its window and waits for no call.
 */
function serviceExecLine(busName: string, env: Variables, home: string): string | undefined {
  const service = dataFolders(env, home, "dbus-1/services")
    .flatMap((folder) => namesIn(folder).flatMap((name) => (name.endsWith(".service") ? [join(folder, name)] : [])))
    .map((path) => readGroup(bytesOf(path)?.toString() ?? "", "D-BUS Service"))
    .find((keys) => keys.get("Name") === busName);
  return service
    ?.get("Exec")
    ?.replace(/\s--gapplication-service(?!\S)/, "")
    .replaceAll("%", "%%");
}

/** Finds an entry by id or by path, as the freedesktop specification has it, and expands its command. */
export function findDesktopEntry(idOrPath: string, env: Variables, home: string, cwd: string): DesktopEntry {
  const folders = dataFolders(env, home, "applications");
  const path = locate(idOrPath, folders, cwd);
  const invalid = (problem: string) =>
    refusal(
      "desktop_entry_invalid",
      `The desktop entry ${path} ${problem}.`,
      "Mend the entry, or name the program with --executable.",
    );

  const bytes = bytesOf(path);
  if (!bytes) throw invalid("cannot be read");
  const keys = readGroup(bytes.toString(), "Desktop Entry");
  if (keys.size === 0) throw invalid("has no [Desktop Entry] group");
  if (keys.get("Hidden") === "true") throw invalid("says Hidden=true, which marks it as deleted");
  const type = keys.get("Type") ?? "Application";
  if (type !== "Application") throw invalid(`is of type ${type}, not an application`);
  const busName = keys.get("DBusActivatable") === "true" ? basename(path, SUFFIX) : undefined;
  const exec = keys.get("Exec") || (busName && serviceExecLine(busName, env, home));
  if (!exec) throw invalid(`has no Exec line${busName ? `, and no D-Bus service file starts ${busName}` : ""}`);

  const folder = folders.find((candidate) => path.startsWith(`${candidate}/`));
  const id = basename(folder ? relative(folder, path).replaceAll("/", "-") : path, SUFFIX);
  const name = keys.get("Name") || id;
  try {
    return {
      id,
      path,
      name,
      exec,
      command: expandExecLine(exec, { name, path, icon: keys.get("Icon") }),
      workingDirectory: keys.get("Path") || undefined,
      startupWmClass: keys.get("StartupWMClass") || undefined,
      wantsTerminal: keys.get("Terminal") === "true",
    };
  } catch (error) {
    throw error instanceof ExecLineError ? invalid(`has an Exec line that ${error.message}`) : error;
  }
}
