import { expect } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { putProgram } from "./apt-root";
import { startTestDesktop, until } from "./desktop";
import { startCapture } from "./live-capture";
import { scratchFolder } from "./scratch";

/** The folder of somebody's Bun project, whose settings Bun would load by itself. */
export function bunProjectFolder() {
  return scratchFolder({
    ".env": "FROM_THE_FOLDER=env\nREA_XPROP_COMMAND=/nonexistent\n",
    ".env.local": "FROM_THE_FOLDER=local\n",
    "bunfig.toml": 'preload = ["./preload.js"]\n',
    "preload.js": 'require("node:fs").writeFileSync(__dirname + "/preloaded", "");',
    "tsconfig.json": '{"compilerOptions": {"paths": {"zod": ["./preload.js"]}}}',
  });
}

/** Has `executable` launch a program from such a folder. Neither may be touched by the folder's settings. */
export async function expectCallersFolderIgnored(executable: string) {
  const cwd = bunProjectFolder();
  const seen = join(scratchFolder(), "environment");
  const program = putProgram(
    join(scratchFolder(), "program"),
    `#!/bin/sh\nenv >${seen}.partial && mv ${seen}.partial ${seen}\nexec xmessage hello\n`,
  );
  await using desktop = await startTestDesktop();
  const env = { ...desktop.env, FROM_THE_CALLER: "yes" };
  await using capture = startCapture(["--executable", program], { env, cwd, executable });
  await capture.event("launched");
  await until("the program", () => existsSync(seen));
  expect((await capture.stop()).exitCode).toBe(0);
  const environment = readFileSync(seen, "utf8");
  expect(environment).toContain("FROM_THE_CALLER=yes");
  expect(environment).not.toMatch(/^(FROM_THE_FOLDER|BUN_|NODE_)/m);
  expect(existsSync(join(cwd, "preloaded"))).toBe(false);
}
