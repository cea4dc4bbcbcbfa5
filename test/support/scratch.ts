import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

let root: string | undefined;

/** What the preload runs after the last test, before the scratch folders go. */
export const lastCleanUps: (() => Promise<void>)[] = [];

export function removeScratchFolders() {
  if (root) Bun.spawnSync(["sh", "-c", 'chmod -R u+rwx "$0"; rm -rf "$0"', root]);
  root = undefined;
}
process.on("exit", removeScratchFolders);

/** A new folder holding `files`, removed when the run ends. Its parent lets other users through. */
export function scratchFolder(files: Record<string, string | Uint8Array> = {}) {
  if (!root) {
    root = realpathSync(mkdtempSync(join(tmpdir(), "rea-test-")));
    Bun.spawnSync(["chmod", "711", root]);
  }
  const folder = mkdtempSync(join(root, "t"));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}
