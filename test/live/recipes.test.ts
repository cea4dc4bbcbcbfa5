import { expect, test } from "bun:test";
import { chmodSync, chownSync, copyFileSync, cpSync } from "node:fs";
import { basename, join } from "node:path";
import { buildResultSchema } from "../../src/build-format/build";
import { leftoversIn } from "../support/private-desktop";
import { FIXTURES, REA, run } from "../support/rea";
import { recordedLog } from "../support/recipe-environment";
import { scratchFolder } from "../support/scratch";

const RECIPES = ["homebank", "libreoffice-calc", "sqlitebrowser", "gnumeric", "zim", "geany", "mousepad", "galculator"];
const NOBODY = 65534;
const IS_ROOT = process.getuid() === 0;

/** Only an ordinary user is at hand to one who is not root, and a user namespace makes that user root. */
const USERS = {
  root: IS_ROOT ? [] : ["unshare", "--map-root-user"],
  "an ordinary user": IS_ROOT ? ["setpriv", `--reuid=${NOBODY}`, `--regid=${NOBODY}`, "--clear-groups"] : [],
};

test.each(Object.keys(USERS))(
  "the eight recipes build, and their seed, solution and reset hold, as %s",
  async (user) => {
    const [work, temporary] = [scratchFolder(), scratchFolder()];
    copyFileSync(REA, join(work, "rea"));
    chmodSync(join(work, "rea"), 0o755);
    // The scripts keep time with sleeps, and build/bench plays them.
    const filter = (path: string) => !/^(solve|other-way|wrong|collateral|half|idle).*\.sh$/.test(basename(path));
    for (const name of RECIPES) {
      cpSync(join(FIXTURES, "recipes", name), join(work, name), { recursive: true, filter });
      copyFileSync(recordedLog(name), join(work, name, "solve.jsonl"));
    }
    if (IS_ROOT && user !== "root") {
      chownSync(temporary, NOBODY, NOBODY);
      expect((await run(["chown", "-R", `${NOBODY}`, work])).exitCode).toBe(0);
    }

    const command = [...USERS[user], "./rea", "build", ...RECIPES, "--output", "out", "--jobs", "4"];
    const { exitCode, json } = await run(command, { cwd: work, env: { HOME: work, TMPDIR: temporary } });
    const { recipes } = buildResultSchema.parse(json.normalized_result);
    for (const { name, error, witness, runs } of recipes) {
      const stages = witness?.stages.filter(({ kind }) => kind !== "open_and_close" && kind !== "probe");
      const faults = [
        error?.message,
        // An altered log may go astray, but never the log itself.
        ...runs.filter(({ kind }) => kind === "replay" || kind === "open_and_close").map(({ reason }) => reason),
        ...(stages ?? []).map(({ reason }) => reason),
      ];
      expect({ name, faults: faults.filter(Boolean) }).toEqual({ name, faults: [] });
      expect(stages.map(({ name, status, verifier }) => `${name} ${status} ${verifier.status}`)).toEqual([
        "seed held agrees",
        "solution held agrees",
        "reset held agrees",
      ]);
    }
    expect(recipes.map(({ name }) => name)).toEqual(RECIPES);
    expect(exitCode).toBe(0);
    expect(leftoversIn(temporary)).toEqual([]);
  },
  1_200_000,
);
