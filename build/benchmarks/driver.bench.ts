// The connected driver against the usual tools, on Mousepad under Xvfb.
import { join } from "node:path";
import { readWindowTree } from "../../src/driver/observing/window-tree";
import { findSubject } from "../../src/driver/targets/subject";
import { point, startDrivenDesktop } from "../../test/support/driven-desktop";
import { FIXTURES } from "../../test/support/rea";
import { interleave, report } from "./measure";

const RUNS = 21;
const app = "mousepad";
const lines = Array.from(
  { length: 200 },
  (_, line) => `Line ${line}: the quick brown fox jumps over the lazy dog, ${line ** 5}`,
);

await using desktop = await startDrivenDesktop({ files: { "note.txt": lines.join("\n") } });
await desktop.launch(["mousepad", "note.txt"], { app, text: "Line 0" });
const { bounds } = (await desktop.must("listWindows", { app })).windows[0];

const timed = (work: () => Promise<unknown>) => async (): Promise<number> => {
  const start = performance.now();
  await work();
  return performance.now() - start;
};
const importPng = async () => {
  if (!(await desktop.tool("import", "-window", "root", "png:-")).includes("IEND"))
    throw new Error("import gave no PNG");
};
const against = (ours: number, theirs: number, what: string) =>
  `${ours.toFixed(1)} ms against ${theirs.toFixed(1)} ms for ${what}`;

let baselineNodes = 0;
const tree = await interleave(RUNS, {
  whole: timed(() => desktop.must("getAppState", { app, includeHidden: true, captureScreenshot: false })),
  showing: timed(() => desktop.must("getAppState", { app, captureScreenshot: false })),
  async baseline() {
    const printed = await desktop.tool("/usr/bin/python3", join(FIXTURES, "baselines/atspi_walk.py"), app);
    baselineNodes = Number.parseInt(printed, 10);
    return Number(printed.split(" ")[2]);
  },
});
const { connections } = desktop.driver;
const options = { signal: new AbortController().signal, includeHidden: true };
const { elements } = await readWindowTree(connections, await findSubject(connections, { app }), options);
// The baseline also counts the application's own node.
const nodes = `the walk alone; ${elements.length + 1} and ${baselineNodes} nodes`;
report("whole tree / atspi_walk.py", tree.whole / tree.baseline, "×", {
  atMost: 0.25,
  detail: against(tree.whole, tree.baseline, nodes),
});
report("showing tree / atspi_walk.py", tree.showing / tree.baseline, "×", { detail: `${tree.showing.toFixed(1)} ms` });

const png = await interleave(RUNS, { ours: timed(() => desktop.must("screenshot")), theirs: timed(importPng) });
report("screen PNG / import", png.ours / png.theirs, "×", {
  atMost: 0.25,
  detail: against(png.ours, png.theirs, "import"),
});

let clicks = 0;
const nextPoint = () => point(60 + (clicks++ % 8) * 40, 200);
const step = await interleave(RUNS, {
  ours: timed(() => desktop.must("click", { app, target: nextPoint() })),
  theirs: timed(async () => {
    const { x, y } = nextPoint();
    await desktop.tool("xdotool", "mousemove", `${bounds.x + x}`, `${bounds.y + y}`, "click", "1");
    await importPng();
  }),
  oneShot: timed(async () => {
    const { x, y } = nextPoint();
    const { exitCode, stdout } = await desktop.computer(["click", "--app", app, "--x", `${x}`, "--y", `${y}`]);
    if (exitCode !== 0) throw new Error(stdout);
  }),
});
const stepDetail = against(step.ours, step.theirs, "a click and a PNG, with no settling and no tree");
report("click, settle, tree and PNG / xdotool and import", step.ours / step.theirs, "×", { detail: stepDetail });
report("the same as one `rea computer click`", step.oneShot / step.theirs, "×", {
  detail: `${step.oneShot.toFixed(1)} ms`,
});
