import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createEvidence } from "../../src/core/evidence";
import { put } from "../support/apt-root";
import { usingBrowser } from "../support/browser";
import { FIXTURES } from "../support/rea";
import { recordedCapture } from "../support/recorded-capture";
import { scratchFolder } from "../support/scratch";
import { recordedBuild, reported } from "./support";

const open = usingBrowser();
const MARKUP = "<img src=x onerror=alert(1)>";
const REASON = "The solution changes a.bin, which cannot be read.";

/** A build of a two-part task that is partly proven, with choices and probes. */
function probedBuild() {
  const folder = recordedBuild(scratchFolder(), "room");
  const evidence = JSON.parse(readFileSync(join(folder, "build.json"), "utf8"));
  const [build] = evidence.normalized_result.recipes;
  const goalsOf = (room, wrap) => [
    { id: "room", description: `The room is ${MARKUP}`, verdict: room },
    { id: "wrap", description: "Word wrap is on", verdict: wrap },
  ];
  const [seed, solution] = build.witness.stages;
  Object.assign(build.witness, {
    outcome: "partial",
    reasons: [REASON],
    stages: [
      { ...seed, score: 0, goals: goalsOf("fail", "fail") },
      { ...solution, score: 1, goals: goalsOf("pass", "pass") },
      {
        ...seed,
        name: "omit-1",
        kind: "probe",
        description: "Without Maple",
        score: 0.5,
        goals: goalsOf("fail", "pass"),
      },
    ],
    audit: {
      mutations: 41,
      handled: 41,
      score: 1,
      wrong_solutions: { tried: 40, failed: 40 },
      complete: true,
      survivors: [],
    },
  });
  const run = (name, kind, room, more = {}) => {
    if (room) put(join(folder, "runs", name, "note.txt"), `Room: ${room}\n`);
    const home = room ? `runs/${name}` : null;
    return { name, kind, description: `The run ${name}`, home, screenshots: { before: null, after: null }, ...more };
  };
  const runs = [
    run("demonstration", "demonstration", "Maple"),
    run("replay", "replay", "Maple"),
    run("cancel", "cancel", null, { reason: "It went astray at step 3." }),
    run("omit-1", "omit", "Birch", { must_fail: true }),
  ];
  Object.assign(build, {
    outcome: "partial",
    task_source: "draft",
    runs,
    files: { ...build.files, draft: "draft.json" },
  });
  put(join(folder, "build.json"), JSON.stringify(evidence));
  const choice = (id, held) => ({
    id,
    kind: "position",
    description: `It is ${id}.`,
    held,
    because: "No run moved it.",
    statement: `Put it ${id}.`,
  });
  const result = { notes: [], choices: [choice("first", false), choice(MARKUP, true)] };
  const draft = createEvidence("describe_desktop_application_task", {
    subject: { name: "room" },
    parameters: {},
    result,
    limitations: [],
  });
  put(join(folder, "draft.json"), JSON.stringify(draft));
  return folder;
}

test("a build opens with why it is not proven, the wrong solutions tried, and goals and choices beside the prompt", async () => {
  const page = await open(await reported(probedBuild()));
  expect(await page.textOf("h1, .problems li")).toEqual(["Partly proven", `! not proven ${REASON}`]);
  expect(await page.textOf(".figures div:first-child > *")).toEqual(["wrong solutions tried, all failed", "41"]);
  expect(await page.textOf("header #goals li")).toEqual([`The room is ${MARKUP}`, "Word wrap is on"]);
  expect(await page.textOf("header #choices :is(.badge, .advice)")).toEqual([
    "! held",
    `Fair if the prompt says Put it ${MARKUP}. Otherwise pass --free '${MARKUP}'`,
    "– free",
    "To hold it, say Put it first. and pass --hold first",
  ]);
  const [prompt, choices] = await Promise.all(
    ["blockquote", "#choices"].map((each) => page.locator(each).boundingBox()),
  );
  expect([choices.y, choices.x > prompt.x + prompt.width]).toEqual([prompt.y, true]);
  expect(await page.locator("img").count()).toBe(0);

  expect(await page.textOf('.matrix tfoot tr:has-text("The score") td')).toEqual(["0", "1", "0.5"]);
  expect(await page.textOf("#probes .finding")).toEqual([
    "It left the documents and the checked files as the demonstration did.",
    "It went astray at step 3.",
    `Against the demonstration: 1 difference in 1 file, caused by those steps. The task fails it, with the score 0.5. It misses: The room is ${MARKUP}`,
  ]);
});

test.each([
  ["an edited", true],
  ["a new", false],
])("the changes of %s office file are those of its resolved document", async (_, isSeeded) => {
  const file = "Documents/report.docx";
  const version = (name) => readFileSync(join(FIXTURES, "audit/blank-table-docx", name, file));
  const capture = recordedCapture({
    before: isSeeded ? { [file]: version("seed") } : { "Documents/a.txt": "a\n" },
    checkpoints: { saved: { [file]: version("demo") } },
    arguments: [file],
  });
  const page = await open(await reported(capture));
  const shown = (await page.textOf("#changes ins:visible")).join("\n");
  expect(shown).toMatch(isSeeded ? /^tbl \(.*\n {2}tblGrid\n {4}3 × gridCol / : /^p “Harbour report”/);
  expect(shown).not.toMatch(/</);
});
