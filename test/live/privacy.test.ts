import { expect, test } from "bun:test";
import { appendFileSync, existsSync, mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { untilAtRest } from "../capture/support";
import { put } from "../support/apt-root";
import { startTestDesktop, until } from "../support/desktop";
import { exported } from "../support/exported";
import { startCapture } from "../support/live-capture";
import { rea, run } from "../support/rea";
import { scratchFolder } from "../support/scratch";

const SOLUTION = "xdotool key ctrl+Home End ctrl+BackSpace type Maple\nxdotool key ctrl+s\n";

test("Geany's bundle names no document that was opened earlier, and is proven from the cleaned seed", async () => {
  const home = scratchFolder({ "Clients/quagga offer.txt": "okapi\n", "Documents/meeting.txt": "Room: Birch\n" });
  await using desktop = await startTestDesktop({ home });
  const activate = (title: string) =>
    run(["xdotool", "search", "--sync", "--onlyvisible", "--name", title, "windowactivate", "--sync"], desktop);
  const earlier = desktop.spawn(["geany", join(home, "Clients/quagga offer.txt")]);
  await activate("quagga");
  await run(["xdotool", "key", "ctrl+q"], desktop);
  await earlier.exited;
  expect(readFileSync(join(home, ".config/geany/geany.conf"), "utf8")).toContain("quagga");

  const document = join(home, "Documents/meeting.txt");
  await using capture = startCapture(["--desktop-entry", "geany", "--argument", document], desktop);
  await capture.event("window_open");
  await activate("meeting");
  await run(["sh", "-c", SOLUTION], desktop);
  await until("the save", () => readFileSync(document, "utf8") === "Room: Maple\n");
  expect((await capture.stop()).exitCode).toBe(0);

  const [task, solution] = ["task.json", "solve.sh"].map((name) => join(scratchFolder(), name));
  await rea(["draft", capture.output, "--prompt", "In meeting.txt, change Birch to Maple and save.", "--output", task]);
  const { bundle, files, text, result } = await exported(capture.output, ["--task", task, "--by-name"]);
  expect(result.cleaned_files).toContain(".config/geany/geany.conf");
  expect(files.filter((path) => /quagga|okapi|Clients/.test(path + text(path)))).toEqual([]);
  expect((await rea(["check", bundle, "--home", home])).exitCode).toBe(0);
  writeFileSync(solution, SOLUTION);
  expect((await rea(["witness", bundle, "--solution", solution])).json.normalized_result.outcome).toBe("proven");
}, 300_000);

test("in the folder of a file manager's task, what another program wrote meanwhile is neither required nor shipped", async () => {
  // The kernel counts no writes to a folder in memory, which /tmp may be.
  using home = mkdtempDisposableSync("/var/tmp/rea-test-");
  const inFolder = (name: string) => join(home.path, "Documents", name);
  put(inFolder("draft.txt"), "Room: Birch\n");
  put(inFolder("sync/diary.txt"), "Monday\n");
  await using desktop = await startTestDesktop({ home: home.path });
  await using capture = startCapture(["--executable", "thunar", "--argument", inFolder("")], desktop);
  const { id } = await capture.event("window_open");
  await untilAtRest(capture);
  put(inFolder("antelope.txt"), "okapi\n");
  appendFileSync(inFolder("sync/diary.txt"), "okapi\n");
  await untilAtRest(capture);
  await run(["xdotool", "windowactivate", "--sync", id, "key", "End", "F2"], desktop);
  await run(["xdotool", "search", "--sync", "--onlyvisible", "--name", "Rename", "windowactivate", "--sync"], desktop);
  await untilAtRest(capture);
  await run(["sh", "-c", "xdotool key ctrl+a type final.txt; xdotool key Return"], desktop);
  await until("the new name", () => existsSync(inFolder("final.txt")));
  await capture.stop();

  const task = join(scratchFolder(), "task.json");
  await rea(["draft", capture.output, "--prompt", "Rename the file draft.txt to final.txt.", "--output", task]);
  const { bundle, files, text } = await exported(capture.output, ["--task", task, "--by-name"]);
  expect(files.filter((path) => /antelope|okapi/.test(path + text(path)))).toEqual([]);
  const solved = { "Documents/final.txt": "Room: Birch\n", "Documents/sync/diary.txt": "Monday\n" };
  const statusOn = async (files) => (await rea(["check", bundle, "--home", scratchFolder(files)])).exitCode;
  expect(await statusOn(solved)).toBe(0);
  expect(await statusOn({ ...solved, "Documents/sync/diary.txt": "" })).toBe(1);
});
