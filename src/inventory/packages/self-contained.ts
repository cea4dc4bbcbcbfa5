import type { ApplicationPackage } from "../../capture-format/application";
import { basename } from "../../host/path";
import { linkChain, readParts } from "../files";

export type SelfContainedPackage = Extract<ApplicationPackage, { kind: "snap" | "flatpak" | "appimage" }>;

/** The options of `flatpak run` whose value may be the next word. */
const FLATPAK_VALUE_OPTION =
  /^--(arch|branch|command|cwd|commit|installation|runtime(-version|-commit)?|parent-pid|[a-z-]+-fd|(app|usr)-path|(un)?share|(no)?(socket|device|filesystem|usb)|usb-list(-file)?|(dis)?allow|(unset-)?env|[a-z0-9-]*(own|talk)-name|(add|remove)-policy|persist)$/;

const MAX_SCRIPT_BYTES = 64 * 1024;

function operands(words: readonly string[]): string[] {
  return words.filter((word, index) => !word.startsWith("-") && !FLATPAK_VALUE_OPTION.test(words[index - 1] ?? ""));
}

function firstMatch(paths: readonly string[], pattern: RegExp): string | undefined {
  return paths.map((path) => pattern.exec(path)?.[1]).find(Boolean);
}

function hasAppImageMagic(path: string): boolean {
  const start = readParts(path, (read) => read(0, 11).toString("latin1")) ?? "";
  return start.startsWith("\x7fELF") && ["AI\x01", "AI\x02"].includes(start.slice(8));
}

/** The snap that a script ends by starting, as Ubuntu's /usr/bin/firefox does. */
function snapBehindScript(path: string): string | undefined {
  const text = readParts(path, (read) => read(0, MAX_SCRIPT_BYTES).toString()) ?? "";
  if (!text.startsWith("#!")) return undefined;
  const lastCommand = text.split("\n").findLast((line) => /^\s*[^\s#]/.test(line)) ?? "";
  return /^\s*(?:exec\s+)?["']?(?:\/snap\/bin\/|(?:\/usr\/bin\/)?snap\s+run\s+)([a-z0-9][a-z0-9-]*)/.exec(
    lastCommand,
  )?.[1];
}

/** Recognises the formats that dpkg knows nothing of. `words` are those after the program. */
export function selfContainedPackage(
  programPath: string,
  words: readonly string[],
  entryPath: string | undefined,
): SelfContainedPackage | undefined {
  const chain = linkChain(programPath);
  const paths = [...chain, ...(entryPath ? linkChain(entryPath) : [])];
  const [verb, operand] = operands(words);
  const runBy = (launcher: string) => (basename(programPath) === launcher && verb === "run" ? operand : undefined);

  const flatpak =
    runBy("flatpak")
      ?.replace(/^app\//, "")
      .split("/")[0] ?? firstMatch(paths, /\/flatpak\/(?:exports\/bin|app)\/([\w-]+(?:\.[\w-]+){2,})(?:\/|$)/);
  if (flatpak) return { kind: "flatpak", name: flatpak };

  const snap =
    runBy("snap")?.split(".")[0] ??
    firstMatch(paths, /^(?:\/var\/lib\/snapd)?\/snap\/(?:bin\/)?([^/.]+)/) ??
    firstMatch(paths, /\/snapd\/desktop\/applications\/([^/_]+)_/) ??
    snapBehindScript(programPath);
  if (snap) return { kind: "snap", name: snap };

  const file = chain.at(-1) ?? programPath;
  if (chain.some((path) => /\.appimage$/i.test(path)) || hasAppImageMagic(file)) {
    return { kind: "appimage", name: basename(file).replace(/\.appimage$/i, "") };
  }
  return undefined;
}
