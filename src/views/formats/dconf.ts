import { messageOf } from "../../core/errors";
import { createPrivateFile } from "../../host/private-files";
import { type KeyFileView, Unviewable } from "../view";
import { readKeyFile } from "./keyfile";
import { withPrivateFolder } from "./private-copy";
import { splitLines } from "./text";

const TIME_LIMIT_MS = 30_000;

function runDump(command: string, profile: string) {
  try {
    return Bun.spawnSync([command, "dump", "/"], {
      // Nothing here leads to a bus or a home, so the live service cannot be reached.
      env: { PATH: process.env.PATH, DCONF_PROFILE: profile, LC_ALL: "C.UTF-8" },
      stdin: "ignore",
      timeout: TIME_LIMIT_MS,
      killSignal: "SIGKILL",
    });
  } catch (error) {
    const remedy = "Install the package dconf-cli, or set REA_DCONF_COMMAND.";
    throw new Unviewable(
      "unknown",
      `Its keys are unknown: ${command} could not be run (${messageOf(error)}). ${remedy}`,
    );
  }
}

/** What `dconf dump /` prints for a private copy of a database. Throws `Unviewable`. */
export function dumpDconf(bytes: Uint8Array): string {
  const command = process.env.REA_DCONF_COMMAND || "dconf";
  return withPrivateFolder((folder) => {
    createPrivateFile(`${folder}/user`, bytes);
    createPrivateFile(`${folder}/profile`, `file-db:${folder}/user\n`);
    const run = runDump(command, `${folder}/profile`);
    const complaint = run.stderr.toString().trim();
    // dconf only warns of a database that it cannot open, and then dumps nothing.
    if (complaint.includes(`${folder}/user`)) throw new Unviewable("malformed", "The dconf database is damaged.");
    if (run.success) return run.stdout.toString();
    const reason = complaint.slice(0, 200) || (run.signalCode ?? `exit status ${run.exitCode}`);
    throw new Unviewable("unknown", `Its keys are unknown: ${command} failed (${reason}).`);
  });
}

export const readDconf = (bytes: Uint8Array): KeyFileView => readDconfDump(dumpDconf(bytes));

export function readDconfDump(dump: string): KeyFileView {
  const keys = readKeyFile(splitLines(dump));
  if ("view" in keys) return keys.view;
  throw new Unviewable("malformed", `Line ${keys.strayAt} of the database's dump is not a key.`);
}
