import { readFileSync } from "node:fs";
import { join } from "node:path";
import { folderTree } from "../../src/host/folder-tree";
import { type RunOptions, rea } from "./rea";
import { type CaptureSpec, recordedCapture } from "./recorded-capture";
import { scratchFolder } from "./scratch";

export function taskFile(task: object) {
  return join(scratchFolder({ "task.json": JSON.stringify(task) }), "task.json");
}

/** Runs `rea export` on a capture folder, or on the capture that a spec describes. */
export async function exported(capture: string | CaptureSpec, words: string[] = [], options: RunOptions = {}) {
  const parent = scratchFolder();
  const bundle = join(parent, "bundle");
  const { exitCode, json, stdout } = await rea(
    ["export", typeof capture === "string" ? capture : recordedCapture(capture), bundle, ...words],
    options,
  );
  const bytes = (path: string) => readFileSync(join(bundle, path));
  return {
    exitCode,
    stdout,
    json,
    parent,
    bundle,
    result: json.normalized_result,
    error: json.error,
    limitations: json.limitations?.join("\n"),
    files: folderTree(bundle).list("").paths,
    bytes,
    text: (path: string) => bytes(path).toString(),
  };
}
