import { shellQuote } from "../core/shell-quote";
import { pathFromBytes, systemPath } from "../host/path-bytes";
import type { LaunchPlan, LaunchWord, WordPiece } from "./launch-schema";

/** Percent-encodes every byte of a path but its slashes and what RFC 3986 calls unreserved. */
export function encodeUrlPath(path: string): string {
  return Buffer.from(systemPath(path))
    .toString("latin1")
    .replace(/[^\w.~/-]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`);
}

export function decodeUrlPath(encoded: string): string {
  const bytes = Buffer.from(systemPath(encoded))
    .toString("latin1")
    .replace(/%([0-9a-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
  return pathFromBytes(Buffer.from(bytes, "latin1"));
}

function piecesOf(word: LaunchWord): WordPiece[] {
  return typeof word === "string" ? [word] : word;
}

function spell(word: LaunchWord, home: string): string {
  const spellings = { path: home, url: encodeUrlPath(home) };
  return piecesOf(word)
    .map((piece) => (typeof piece === "string" ? piece : spellings[piece.home]))
    .join("");
}

/** The launch on a computer whose home is known. `cwd` may be missing there, and the application must start anyway. */
export function launchFor(launch: LaunchPlan, home: string): { command: string[]; cwd: string } {
  return {
    command: launch.command.map((word) => spell(word, home)),
    cwd: launch.working_directory === null ? home : spell(launch.working_directory, home),
  };
}

// -I keeps a module in the working directory, such as the user's own urllib.py, from being imported.
const ENCODE_HOME = `home_url=$(python3 -I -c 'import os, urllib.parse; print(urllib.parse.quote(os.environb[b"HOME"]))')`;

/** The launch as one fixed command that reads `$HOME` when it runs. It needs python3 only for a file:// URL. */
export function launchThroughShell({ command, working_directory: folder }: LaunchPlan): string[] {
  const variables = { path: '"$HOME"', url: '"$home_url"' };
  const quote = (word: LaunchWord): string =>
    piecesOf(word)
      .map((piece) => (typeof piece === "string" ? shellQuote(piece) : variables[piece.home]))
      .join("");
  const needsUrl = command.flatMap(piecesOf).some((piece) => typeof piece !== "string" && piece.home === "url");
  const steps = [
    ...(needsUrl ? [ENCODE_HOME] : []),
    // agentenv starts the command in the environment's own folder, where nothing can be saved.
    'cd "$HOME"',
    ...(folder === null ? [] : [`cd ${quote(folder)} 2>/dev/null`]),
    `exec ${command.map(quote).join(" ")}`,
  ];
  return ["sh", "-c", steps.join("; ")];
}
