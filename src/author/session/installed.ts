import { ReaError, refusal } from "../../core/errors";
import { nearestName } from "../../core/nearest-name";
import { SYSTEM_PATH } from "../../desktop/requirements";
import { folderTree } from "../../host/folder-tree";
import { bareName, findOwners } from "../../inventory/packages/dpkg";
import { type DesktopEntry, findDesktopEntry } from "../../inventory/program/desktop-entry";
import { findProgram } from "../../inventory/program/program-lookup";
import { asNoAnswer } from "../../inventory/tools";
import { page } from "./brief";

const SYSTEM_ENTRIES = ["/usr/local/share/applications", "/usr/share/applications"];
/** The user's own entries and programs are not in the private desktop, so they are looked for in a home with none. */
const NO_HOME = "/nonexistent";
const ENV = { PATH: SYSTEM_PATH, HOME: NO_HOME };
const DPKG_TIMEOUT_MS = 30_000;

function usableEntry(fileId: string): DesktopEntry[] {
  try {
    const entry = findDesktopEntry(fileId, ENV, NO_HOME, NO_HOME);
    findProgram(entry.command, ENV, NO_HOME);
    return entry.wantsTerminal ? [] : [entry];
  } catch (error) {
    if (error instanceof ReaError) return [];
    throw error;
  }
}

function installedApplications(): DesktopEntry[] {
  const paths = SYSTEM_ENTRIES.flatMap((folder) => folderTree(folder).list("").paths);
  const fileIds = paths.filter((path) => path.endsWith(".desktop")).map((path) => path.replaceAll("/", "-"));
  return [...new Set(fileIds)].sort().flatMap(usableEntry);
}

export function listInstalled({ search = "", offset }: { search?: string; offset?: number }) {
  const matches = installedApplications()
    .map(({ id, name, exec }) => ({ application: id, name, command: exec }))
    .filter((described) => Object.values(described).join(" ").toLowerCase().includes(search.toLowerCase()));
  return page(matches, offset);
}

/** Only what is installed for all users can be started: a path would show that part of the host to the desktop. */
export function installedApplication(id: string): DesktopEntry {
  const installed = installedApplications();
  const found = installed.find((entry) => entry.id === id || `${entry.id}.desktop` === id);
  if (found) return found;
  const ids = installed.map((entry) => entry.id);
  const nearest = ids.find((each) => each.toLowerCase().endsWith(`.${id.toLowerCase()}`)) ?? nearestName(id, ids);
  const remedy = nearest ? `Did you mean ${nearest}?` : "Give an `application` of listInstalledApplications.";
  throw refusal("application_not_installed", `No installed application has the id "${id}".`, remedy);
}

/** The package that brought an entry, if dpkg knows one. */
export async function packagesOf({ path }: DesktopEntry, signal: AbortSignal): Promise<string[]> {
  const owners = await findOwners({ env: ENV, signal, timeoutMs: DPKG_TIMEOUT_MS }, [path]).catch(asNoAnswer);
  return owners instanceof Map ? [...owners.values()].map(bareName) : [];
}
