import { expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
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
