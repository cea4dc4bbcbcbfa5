import { mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { messageOf, refusal } from "../core/errors";
import { randomBytes } from "../core/random-bytes";
import { Lineage } from "../host/lineage";
import { join } from "../host/path";
import script from "./keeper.sh" with { type: "text" };
import { SYSTEM_PATH } from "./requirements";

/** Owns a private folder and every process of `mark` or `lineage`. All go on `release`, or when rea dies. */
export interface Keeper {
  folder: string;
  mark: Readonly<Record<string, string>>;
  lineage: Lineage;
  alsoRemove(socket: string): void;
  release(): Promise<void>;
}

/** Sockets live in the folder: their paths hold at most 107 bytes, and are written unescaped in bus addresses. */
const FIT_FOR_SOCKETS = /^[\w./-]{1,40}$/;

function makeFolder(): string {
  try {
    const preferred = realpathSync(tmpdir());
    return mkdtempSync(join(FIT_FOR_SOCKETS.test(preferred) ? preferred : "/tmp", "rea-desktop-"));
  } catch (error) {
    const message = `Cannot make the private desktop's folder: ${messageOf(error)}`;
    throw refusal("no_temporary_folder", message, "Set TMPDIR to a folder that you may write.");
  }
}

export function startKeeper(): Keeper {
  // The name is the unique part, so that a desktop started from within another adds its mark to that one's.
  const name = `REA_DESKTOP_${randomBytes(8).toString("hex")}`;
  const folder = makeFolder();
  const lineage = new Lineage("desktop");
  const keeper = Bun.spawn(["/bin/sh", "-c", script, "rea-keeper", `${name}=1`, lineage.pattern, folder], {
    env: { PATH: SYSTEM_PATH },
    cwd: "/",
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  return {
    folder,
    mark: { [name]: "1" },
    lineage,
    alsoRemove(socket) {
      keeper.stdin.write(`${socket}\n`);
      keeper.stdin.flush();
    },
    async release() {
      keeper.stdin.end();
      await keeper.exited;
    },
  };
}
