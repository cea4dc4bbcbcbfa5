import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { failure } from "../core/errors";
import { scratchPlace } from "../host/free-space";
import { join } from "../host/path";
import { makeTemporaryFolder } from "../host/unpublished";

/** The one database in which every application keeps its dconf keys, relative to the home. */
export const DCONF_PATH = ".config/dconf/user";

/** The bytes of a dconf database that holds the keys of `keyfile`. It needs no session bus. */
export function compileDconf(keyfile: string): Uint8Array {
  const program = process.env.REA_DCONF_COMMAND || "dconf";
  if (!Bun.which(program)) {
    const message = `dconf keys cannot be written: ${program} was not found.`;
    throw failure("dconf_missing", message, "Install the package dconf-cli, or set REA_DCONF_COMMAND.");
  }
  const folder = makeTemporaryFolder(scratchPlace(), "dconf");
  try {
    mkdirSync(join(folder, "keys"));
    writeFileSync(join(folder, "keys/application"), keyfile);
    const run = Bun.spawnSync([program, "compile", join(folder, "user"), join(folder, "keys")], { timeout: 60_000 });
    if (run.success) return readFileSync(join(folder, "user"));
    const message = `dconf could not compile the keys: ${run.stderr.toString().trim()}`;
    throw failure("dconf_failed", message, "Check that the package dconf-cli is intact.");
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
