import { existsSync } from "node:fs";
import { messageOf, refusal } from "../core/errors";
import { tryLock } from "../host/folder-lock";
import { readRecord } from "../host/input-file";
import { join } from "../host/path";
import { listNames } from "../host/path-bytes";
import { publishPrivateFile, requireFreshFolder } from "../host/private-files";
import { isAbandoned, removeAmong } from "../host/unpublished";
import type { Shard } from "./plan";

const SETTINGS_FILE = "settings.json";

/** What must be the same for episodes to be counted together, by the flag that sets it. */
export type Settings = Record<"--agent" | "--tools" | "--max-steps" | "--timeout" | "--screen", string | number | null>;

function requireSameSettings(path: string, settings: Settings): void {
  const stored = readRecord(path, { code: "output_invalid", remedy: "Name another folder." }) as Partial<Settings>;
  for (const [flag, given] of Object.entries(settings)) {
    const earlier = stored?.[flag as keyof Settings] ?? null;
    if (earlier === given) continue;
    const message = `The episodes beside ${path} were played ${earlier === null ? `without ${flag}` : `with ${flag} ${earlier}`}.`;
    throw refusal("settings_differ", message, "Give the same to go on with them, or name another --output.");
  }
}

/** Takes a new folder, or one that holds episodes of the same agent. Several shards may write one folder at once. */
export function openOutput(folder: string, settings: Settings, shard: Shard): Disposable {
  const path = join(folder, SETTINGS_FILE);
  // Another shard may be publishing the settings at this moment.
  const isOurs = () => existsSync(folder) && listNames(folder).some((name) => name.includes(SETTINGS_FILE));
  try {
    requireFreshFolder(folder);
  } catch (error) {
    if (!isOurs()) throw error;
  }
  if (existsSync(path)) requireSameSettings(path, settings);
  const lock = tryLock(`${folder}\0${shard.index}/${shard.count}`);
  if (!lock) throw refusal("output_in_use", `Another evaluation is writing ${folder}.`, "Let it finish.");
  removeAmong(folder, (name) => isAbandoned(name));
  try {
    publishPrivateFile(path, `${JSON.stringify(settings, null, 2)}\n`);
  } catch (error) {
    lock[Symbol.dispose]();
    throw refusal(
      "output_invalid",
      `Cannot write to ${folder}: ${messageOf(error)}`,
      "Name a folder that you may write.",
    );
  }
  return lock;
}
