import { expect, test } from "bun:test";
import { chmodSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { startServing } from "../support/private-desktop";
import { FIXTURES, rea } from "../support/rea";
import { scratchFolder } from "../support/scratch";

// A grade that is asked for right after the last input, on a machine with no processor to spare.

async function built(way: "timer" | "slow") {
  const recipe = scratchFolder({
    "recipe.json": JSON.stringify({ executable: "./late.py", arguments: [way], prompt: 'Note down "Maple".' }),
    "late.py": readFileSync(join(FIXTURES, "forms/late.py")),
    "home/note.txt": "Birch\n",
    "solve.sh": `#!/bin/sh
xdotool type Maple; xdotool key Return
until grep -q Maple "$REA_DESKTOP_HOME/note.txt"; do sleep 0.05; done`,
  });
  for (const file of ["late.py", "solve.sh"]) chmodSync(join(recipe, file), 0o755);
  const output = join(scratchFolder(), "built");
  const { stdout, json } = await rea(["build", recipe, "--output", output, "--no-witness"]);
  expect(json.normalized_result?.recipes[0].files.bundle, stdout).toBeTruthy();
  const { saved_within_ms } = JSON.parse(readFileSync(join(output, "task.json"), "utf8"));
  return { bundle: join(output, "bundle"), waitMs: saved_within_ms["note.txt"] };
}

function load() {
  const spin = () => Bun.spawn(["timeout", "120", "sh", "-c", "while :; do :; done"]);
  const busy = Array.from({ length: availableParallelism() }, spin);
  return { [Symbol.dispose]: () => void busy.map((each) => each.kill()) };
}

const typing = (text: string) => ({ actions: [{ action: "type", text }], screenshot: false });

test("a save on a timer is measured, and waited for whether it solves the task or spoils it", async () => {
  const { bundle, waitMs } = await built("timer");
  expect(waitMs).toBeGreaterThan(3000);
  await using serving = await startServing(bundle);
  using _load = load();
  await serving.ask("act", typing("Maple"));
  expect((await serving.ask("grade")).verdict).toBe("pass");
  // This input goes past the display, which has had none for longer than the wait.
  await serving.ask("setValue", { app: "late", target: { kind: "element", role: "text" }, value: "Oak" });
  expect((await serving.ask("grade")).verdict).toBe("fail");
});

test("a save that takes far longer than the measured one is not missed", async () => {
  const { bundle } = await built("slow");
  await using serving = await startServing(bundle);
  using _load = load();
  await serving.ask("act", typing("Maple\n"));
  expect((await serving.ask("grade")).verdict).toBe("pass");
  await serving.ask("act", typing(" and Oak\n"));
  expect((await serving.ask("grade")).verdict).toBe("fail");
});
