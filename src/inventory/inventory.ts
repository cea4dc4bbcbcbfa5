import type { Application, ApplicationPackage } from "../capture-format/application";
import { refusal } from "../core/errors";
import { basename, isAbsolute, resolve } from "../host/path";
import type { Variables } from "../host/programs";
import { isFolder, physicalPath, readParts, statOf } from "./files";
import { findDpkgPackage, findingsOf } from "./packages/dpkg-package";
import { selfContainedPackage } from "./packages/self-contained";
import { type DesktopEntry, findDesktopEntry } from "./program/desktop-entry";
import { isElectron } from "./program/electron";
import { findProgram } from "./program/program-lookup";
import { declaredSubtrees, stateDirectoryCandidates } from "./state-directories";
import { describeSystem } from "./system";
import { TOOL_TIMEOUT_MS } from "./tools";

export interface InventoryRequest {
  /** An id or a path. Exactly one of this and `executable`. */
  desktopEntry?: string;
  executable?: string;
  arguments: readonly string[];
  packageFile?: string;
  env: Variables;
  /** The caller's directory. */
  cwd: string;
  home: string;
  /** For each run of a dpkg or apt program. */
  toolTimeoutMs?: number;
}

export interface Inventory {
  application: Application;
  /** The bytes of each vendor repository's signing key, by SHA-256. */
  signingKeys: Map<string, Uint8Array>;
  limitations: string[];
}

function requireOneLaunch({ desktopEntry, executable }: InventoryRequest): void {
  if ((desktopEntry === undefined) !== (executable === undefined) && (desktopEntry || executable)) return;
  throw refusal(
    "launch_invalid",
    desktopEntry !== undefined && executable !== undefined
      ? "Both --desktop-entry and --executable were given."
      : "No application was named.",
    "Give exactly one of --desktop-entry and --executable.",
  );
}

function workingDirectoryOf(entry: DesktopEntry | undefined, { home, cwd }: InventoryRequest): string {
  if (!entry) return cwd;
  const folder = resolve(home, entry.workingDirectory ?? ".");
  if (isFolder(folder)) return folder;
  throw refusal(
    "desktop_entry_invalid",
    `The desktop entry ${entry.path} starts in ${folder}, which is not a folder.`,
    "Create that folder, or mend the entry's Path line.",
  );
}

function readablePackageFile({ packageFile, cwd }: InventoryRequest): string | undefined {
  if (packageFile === undefined) return undefined;
  const path = resolve(cwd, packageFile);
  if (readParts(path, () => true)) return path;
  throw refusal(
    "package_file_unreadable",
    `--package-file ${path} is not a file that can be read.`,
    "Name the .deb file that the application was installed from.",
  );
}

function launchLimitations(entry: DesktopEntry | undefined, request: InventoryRequest, folder: string): string[] {
  const misplaced = request.arguments.filter(
    (word) => word && !isAbsolute(word) && statOf(resolve(request.cwd, word)) && !statOf(resolve(folder, word)),
  );
  return [
    ...(entry?.wantsTerminal ? [`${entry.path} asks for a terminal, and the application is started without one.`] : []),
    ...misplaced.map((word) => `The application starts in ${folder}, which has no ${word}: give its absolute path.`),
  ];
}

/** What the program goes by. A snap or flatpak goes by its own name and not by its launcher's. */
function programNames(found: ApplicationPackage, path: string, resolvedPath: string): string[] {
  if (found.kind === "flatpak") return idAndLastPart(found.name);
  if (found.kind === "snap") return [found.name, basename(path)].filter((name) => name !== "snap");
  return [basename(path), basename(resolvedPath)];
}

function idAndLastPart(id: string): string[] {
  return [id, id.slice(id.lastIndexOf(".") + 1)];
}

function distinct(names: readonly (string | undefined)[]): string[] {
  return [...new Set(names.flatMap((name) => name || []))];
}

/** Works out what the application is, without running it, writing nothing that lasts and using no network. */
export async function takeInventory(request: InventoryRequest, signal: AbortSignal): Promise<Inventory> {
  requireOneLaunch(request);
  const { env, home, cwd, desktopEntry, executable = "" } = request;
  const packageFile = readablePackageFile(request);
  const entry = desktopEntry === undefined ? undefined : findDesktopEntry(desktopEntry, env, home, cwd);
  const command = [...(entry?.command ?? [executable]), ...request.arguments];
  const workingDirectory = workingDirectoryOf(entry, request);
  const program = findProgram(command, env, workingDirectory);
  const resolvedPath = physicalPath(program.path);
  const system = describeSystem();

  const tools = { env, signal, timeoutMs: request.toolTimeoutMs ?? TOOL_TIMEOUT_MS };
  const selfContained = selfContainedPackage(program.path, command.slice(program.index + 1), entry?.path);
  const found = selfContained
    ? findingsOf(selfContained)
    : await findDpkgPackage(tools, { program, entryPath: entry?.path, packageFile, system });
  const limitations = [...launchLimitations(entry, request, workingDirectory), ...found.limitations];
  if (packageFile && found.package.kind !== "dpkg") {
    limitations.push("--package-file was not recorded: no installed package is known to own the application.");
  }

  const ownNames = [...programNames(found.package, program.path, resolvedPath), ...idAndLastPart(entry?.id ?? "")];
  const names = distinct(["name" in found.package ? found.package.name : undefined, ...ownNames, entry?.name]);
  const application: Application = {
    name: entry?.name ?? (found.package.kind === "flatpak" ? found.package.name : basename(program.path)),
    desktop_entry: entry
      ? { id: entry.id, path: entry.path, exec: entry.exec, startup_wm_class: entry.startupWmClass ?? null }
      : null,
    launch: {
      kind: entry ? "desktop_entry" : "executable",
      command,
      program_index: program.index,
      arguments: [...request.arguments],
      working_directory: workingDirectory,
    },
    executable: { path: program.path, resolved_path: resolvedPath },
    package: found.package,
    electron: isElectron([resolvedPath, ...found.wrappedPrograms]),
    names,
    state_directories: stateDirectoryCandidates(names, found.package, program.env, home),
    dconf_subtrees: declaredSubtrees(names, program.env, home),
    window_classes: distinct([entry?.startupWmClass, ...ownNames].map((name) => name?.toLowerCase())),
    system,
  };
  return { application, signingKeys: found.signingKeys, limitations };
}
