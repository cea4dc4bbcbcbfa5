import { existsSync, readFileSync, rmSync } from "node:fs";
import { messageOf, refusal } from "../core/errors";
import { type ShownWindow, shownWindowsSchema } from "../core/shown-windows";
import { dirname, join } from "../host/path";
import { publishPrivateFile } from "../host/private-files";

/** Where the windows of an end state lie: beside its kept home. */
export const windowsFileBeside = (home: string): string => join(dirname(home), "windows.json");

export function keepWindows(home: string, windows: readonly ShownWindow[] | undefined): void {
  if (windows) publishPrivateFile(windowsFileBeside(home), `${JSON.stringify(windows, null, 2)}\n`);
  else rmSync(windowsFileBeside(home), { force: true });
}

export function readWindowsFile(path: string): ShownWindow[] {
  try {
    return shownWindowsSchema.parse(JSON.parse(new TextDecoder().decode(readFileSync(path))));
  } catch (error) {
    const remedy = 'Name a JSON file such as [{"class": "Mousepad", "title": "Preferences", "active": true}].';
    throw refusal("windows_invalid", `${path} holds no list of windows: ${messageOf(error)}`, remedy);
  }
}

/** Undefined when they were not read, or not kept. */
export function windowsKeptBeside(home: string): ShownWindow[] | undefined {
  return existsSync(windowsFileBeside(home)) ? readWindowsFile(windowsFileBeside(home)) : undefined;
}
