// `act` through the executable, against xdotool and import, on Mousepad under Xvfb.
import { startDrivenDesktop } from "../../test/support/driven-desktop";
import { startProvider } from "../../test/support/screen";
import { interleave, report } from "./measure";

const RUNS = 31;
const lines = Array.from({ length: 200 }, (_, line) => `Line ${line}: the quick brown fox jumps over the lazy dog`);

await using desktop = await startDrivenDesktop({ files: { "note.txt": lines.join("\n") } });
await desktop.launch(["mousepad", "note.txt"], { app: "mousepad", text: "Line 0" });
const { bounds } = (await desktop.must("listWindows", { app: "mousepad" })).windows[0];
await using provider = await startProvider(desktop.env);

let clicks = 0;
/** Each click moves the caret to another place. */
const nextPoint = () => [bounds.x + 60 + (clicks++ % 9) * 40, bounds.y + 200];
const timed = (work: () => Promise<unknown>) => async (): Promise<number> => {
  const start = performance.now();
  await work();
  return performance.now() - start;
};

const { ours, theirs } = await interleave(RUNS, {
  ours: timed(async () => {
    const { screenshot } = await provider.act([{ action: "left_click", coordinate: nextPoint() }]);
    if (!Buffer.from(screenshot.data, "base64").includes("IEND")) throw new Error("act gave no PNG");
  }),
  theirs: timed(async () => {
    await desktop.tool("xdotool", "mousemove", ...nextPoint().map(String), "click", "1");
    if (!(await desktop.tool("import", "-window", "root", "png:-")).includes("IEND")) throw new Error("no PNG");
  }),
});
report("act: click, settle and PNG / xdotool and import", ours / theirs, "×", {
  atMost: 0.35,
  detail: `${ours.toFixed(1)} ms against ${theirs.toFixed(1)} ms, which does not settle`,
});
