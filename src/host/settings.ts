import { statSync } from "node:fs";
import { homedir } from "node:os";
import { parse } from "ini";
import { errnoOf, type ReaError } from "../core/errors";
import { nearestName } from "../core/nearest-name";
import { type InputKind, invalidInput, readInput } from "./input-file";
import { isAbsolute, join, resolve } from "./path";
import { systemPath } from "./path-bytes";
import type { Variables } from "./programs";

const UNITS: Readonly<Record<string, number>> = { "": 0, k: 1, m: 2, g: 3, t: 4 };

/** A number of bytes from `1048576`, `64MiB`, `64M` (both powers of 1024) or `1.5GB` (powers of 1000). */
export function parseSize(text: string): number | undefined {
  const [, amount, unit = "", suffix] = /^(\d+(?:\.\d+)?) ?([kmgt]?)(ib|b|)$/.exec(text.trim().toLowerCase()) ?? [];
  const bytes = Math.floor(Number(amount) * (suffix === "b" ? 1000 : 1024) ** (UNITS[unit] ?? 0));
  return Number.isSafeInteger(bytes) ? bytes : undefined;
}

function parsePositive(text: string, pattern: RegExp): number | undefined {
  return pattern.test(text) && Number(text) > 0 && Number(text) <= Number.MAX_SAFE_INTEGER ? Number(text) : undefined;
}

/** The limits of a capture, as both config.ini and the flags spell their values. */
export const LIMITS = {
  max_duration_seconds: {
    expected: "a number of seconds above 0",
    parse: (text: string) => parsePositive(text, /^\d+(\.\d+)?$/),
  },
  max_entries: { expected: "a whole number above 0", parse: (text: string) => parsePositive(text, /^\d+$/) },
  max_file_bytes: { expected: "a size such as 1048576 or 64MiB", parse: parseSize },
  max_content_bytes: { expected: "a size such as 1048576 or 1GiB", parse: parseSize },
} as const;
export type LimitName = keyof typeof LIMITS;

export interface Settings {
  /** Where they were looked for. */
  file: string;
  /** Absolute. */
  excludes: string[];
  limits: Partial<Record<LimitName, number>>;
  /** What the driver must not read or act on, verbatim. */
  blockedApplications: string[];
}

const KEYS: Readonly<Record<string, readonly string[]>> = {
  capture: ["exclude", ...Object.keys(LIMITS)],
  driver: ["blocked_application"],
};

export function homeFolder(env: Variables): string {
  return resolve(env.HOME || homedir());
}

/** Shells leave the `~` of `--flag=~/path` and of a quoted path as it is. */
export function expandTilde(path: string, env: Variables = process.env): string {
  return path.replace(/^~(?=\/|$)/, () => homeFolder(env));
}

/** $XDG_CONFIG_HOME, which counts only when it is absolute. */
export function configFolder(env: Variables): string {
  return env.XDG_CONFIG_HOME && isAbsolute(env.XDG_CONFIG_HOME)
    ? resolve(env.XDG_CONFIG_HOME)
    : join(homeFolder(env), ".config");
}

const CONFIG_INPUT: InputKind = { code: "config_invalid", remedy: "Correct that file." };

/** Only a file that is known not to be there is absent. One that is out of reach may hold a block. */
function isAbsent(file: string): boolean {
  try {
    statSync(systemPath(file));
    return false;
  } catch (error) {
    return errnoOf(error) === "ENOENT" || errnoOf(error) === "ENOTDIR";
  }
}

/** `ini` gives no positions, so the line is the first that starts with the setting's key and holds `value`. */
function invalid(
  file: string,
  text: string,
  setting: { name: string; value?: string },
  problem: string,
  remedy?: string,
): ReaError {
  const key = setting.name.replace(/^\[.*?\] /, "");
  const index = text.split("\n").findIndex((line) => {
    const [written = "", value = ""] = line.split(/=(.*)/s);
    return written.trim().replace(/\[\]$/, "").replaceAll("-", "_") === key && value.includes(setting.value ?? "");
  });
  const kind = { ...CONFIG_INPUT, ...(remedy && { remedy }) };
  return invalidInput(file, kind, `${problem}.`, index < 0 ? undefined : { line: index + 1 });
}

/** `section.key` to its values. A misspelt exclude or block must not pass in silence, so unknown keys are refused. */
function readValues(file: string, text: string): Map<string, string[]> {
  const known = Object.entries(KEYS).flatMap(([section, keys]) => keys.map((key) => `[${section}] ${key}`));
  const values = new Map<string, string[]>();
  // `ini` would cut a path at any # or ;, so only those that follow a space are left to start a comment.
  const lines = text.replace(
    /^([^=\n#;]*=[ \t]*)([^"'\s].*)$/gm,
    (_, key: string, value: string) => key + value.replace(/(?<![\s\\])[#;]/g, "\\$&"),
  );
  for (const [section, body] of Object.entries<unknown>(parse(lines, { bracketedArray: false }))) {
    const entries =
      typeof body === "object" && body !== null && !Array.isArray(body) ? Object.entries(body) : undefined;
    for (const [key, value] of entries ?? [[section, body]]) {
      const name = `${entries ? `[${section}] ` : ""}${key.replace(/\[\]$/, "").replaceAll("-", "_")}`;
      if (!known.includes(name)) {
        const nearest = nearestName(name, known);
        throw invalid(
          file,
          text,
          { name },
          `there is no setting "${name}"`,
          nearest ? `Did you mean "${nearest}"?` : `The settings are: ${known.join(", ")}.`,
        );
      }
      if ([value].flat().includes(true)) throw invalid(file, text, { name }, `"${name}" has no value`);
      values.set(name, [...(values.get(name) ?? []), ...[value].flat().map(String)]);
    }
  }
  return values;
}

/** Reads $XDG_CONFIG_HOME/rea/config.ini. No file means no settings; a wrong one is refused. */
export function readSettings(env: Variables = process.env): Settings {
  const file = join(configFolder(env), "rea/config.ini");
  const written = isAbsent(file) ? "" : readInput(file, CONFIG_INPUT);
  const values = readValues(file, written);
  const list = (name: string): string[] => (values.get(name) ?? []).filter((value) => value !== "");

  const limits: Settings["limits"] = {};
  for (const name of Object.keys(LIMITS) as LimitName[]) {
    const text = list(`[capture] ${name}`).at(-1);
    if (text === undefined) continue;
    limits[name] = LIMITS[name].parse(text);
    if (limits[name] === undefined)
      throw invalid(file, written, { name, value: text }, `${name} is "${text}", not ${LIMITS[name].expected}`);
  }
  const excludes = list("[capture] exclude").map((path) =>
    resolve(homeFolder(env), path.replace(/^(~|\$HOME)(\/+|$)/, "")),
  );
  return { file, excludes, limits, blockedApplications: list("[driver] blocked_application") };
}
