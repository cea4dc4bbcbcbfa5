import { existsSync, rmSync } from "node:fs";
import { type ShownWindow, shownWindowsSchema } from "../core/shown-windows";
import { invalidInput, readRecord } from "../host/input-file";
import { dirname, join } from "../host/path";
import { publishPrivateFile } from "../host/private-files";

/** Where the windows of an end state lie: beside its kept home. */
export const windowsFileBeside = (home: string): string => join(dirname(home), "windows.json");

export function keepWindows(home: string, windows: readonly ShownWindow[] | undefined): void {
  if (windows) publishPrivateFile(windowsFileBeside(home), `${JSON.stringify(windows, null, 2)}\n`);
  else rmSync(windowsFileBeside(home), { force: true });
}

const WINDOWS_INPUT = {
  code: "windows_invalid",
  remedy: 'Name a JSON file such as [{"class": "Mousepad", "title": "Preferences", "active": true}].',
  mayBePipe: true,
};

export function readWindowsFile(path: string): ShownWindow[] {
  const { data } = shownWindowsSchema.safeParse(readRecord(path, WINDOWS_INPUT));
  if (data) return data;
  throw invalidInput(path, WINDOWS_INPUT, "this is no list of windows.");
}

/** Undefined when they were not read, or not kept. */
export function windowsKeptBeside(home: string): ShownWindow[] | undefined {
  return existsSync(windowsFileBeside(home)) ? readWindowsFile(windowsFileBeside(home)) : undefined;
}
