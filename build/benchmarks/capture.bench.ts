import { randomBytes } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startTestDesktop, until } from "../../test/support/desktop";
import { startCapture } from "../../test/support/live-capture";
import { removeScratchFolders, scratchFolder } from "../../test/support/scratch";
import { interleave, measureProcess, median, report } from "./measure";

const IDLE = ["--executable", "sleep", "--argument", "600"];
const RENAMED_FILES = 150_000;
const WATCHED_SECONDS = 15;

/** `entries` in all, four folders deep, with ten entries or so in each folder. */
function homeOf(entries: number): string {
  const home = scratchFolder();
  for (let leaf = 0, made = 1; made < entries; leaf++) {
    const steps = [leaf >> 12, (leaf >> 8) & 15, (leaf >> 4) & 15, leaf & 15];
    const folder = join(home, ...steps.map((step) => `folder-${step}`));
    made += 4 - steps.findLastIndex((step, depth) => step !== 0 || depth === 0);
    mkdirSync(folder, { recursive: true });
    for (let file = 0; file < 10 && made < entries; file++, made++)
      writeFileSync(join(folder, `document-${file}.txt`), "");
  }
  return home;
}

async function seconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

async function checkpoints(env: Record<string, string>): Promise<void> {
  const [large, small] = [homeOf(250_000), homeOf(25_000)];
  const limit = ["--max-entries", "260000"];
  await using onLarge = startCapture([...IDLE, ...limit], { env: { ...env, HOME: large } });
  await using onSmall = startCapture(IDLE, { env: { ...env, HOME: small } });
  await Promise.all([onLarge.event("launched"), onSmall.event("launched")]);
  let serial = 0;
  const edited = (capture: typeof onLarge, home: string) => () => {
    writeFileSync(join(home, "edited.txt"), `${++serial}`);
    return seconds(() => capture.checkpoint(`number ${serial}`));
  };
  const time = await interleave(7, {
    find: () => measureProcess(["find", large, "-printf", "%p %s %T@ %i %m\\n"]).seconds,
    large: edited(onLarge, large),
    small: edited(onSmall, small),
  });
  const detail = `${time.large.toFixed(2)} s against ${time.find.toFixed(2)} s, ${(await onLarge.event("checkpoint")).entries} entries`;
  report("checkpoint of 250,000 entries against find", time.large / time.find, "×", { atMost: 1, detail });
  report("checkpoint of 250,000 entries against 25,000", time.large / time.small, "×", { atMost: 12 });
  await onLarge.stop();
  report(
    "peak memory of that whole capture",
    (onLarge.child.resourceUsage()?.maxRSS ?? Number.NaN) / 1024 ** 2,
    " MB",
    { atMost: 300 },
  );
}

/** Every file is retained at the baseline, then deleted under one name and created under another. */
async function renaming(env: Record<string, string>): Promise<void> {
  const home = scratchFolder();
  for (let file = 0; file < RENAMED_FILES; file++) {
    const folder = join(home, `project/folder-${Math.floor(file / 100)}`);
    if (file % 100 === 0) mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `document-${file}.txt`), `${file}`);
  }
  await using capture = startCapture([...IDLE, "--state-path", "project"], { env: { ...env, HOME: home } });
  await capture.event("launched");
  renameSync(join(home, "project"), join(home, "renamed"));
  const taken = await seconds(() => capture.checkpoint("renamed"));
  const { state } = (await capture.stop()).result;
  if (state.content.files !== RENAMED_FILES) throw new Error("not everything was retained");
  const megabytes = (capture.child.resourceUsage()?.maxRSS ?? Number.NaN) / 1024 ** 2;
  report("peak memory when a retained folder of 150,000 files is renamed", megabytes, " MB", {
    detail: `${state.checkpoints[1].changes.length} changes in ${taken.toFixed(1)} s`,
  });
}

async function retention(env: Record<string, string>, files: number): Promise<void> {
  const home = scratchFolder();
  mkdirSync(join(home, "data"));
  for (let file = 0; file < files; file++) writeFileSync(join(home, `data/${file}`), randomBytes(500e6 / files));
  const copy = join(scratchFolder(), "copy");
  const startUps: number[] = [];
  const cleared = (time: number): number => {
    rmSync(copy, { recursive: true });
    return time;
  };
  const time = await interleave(3, {
    tools: () =>
      cleared(
        measureProcess(["sh", "-c", 'cp -r "$0" "$1" && cd "$1" && sha256sum -- *', join(home, "data"), copy]).seconds,
      ),
    async rea() {
      await using capture = startCapture([...IDLE, "--state-path", "data"], {
        env: { ...env, HOME: home },
        output: copy,
      });
      startUps.push(await seconds(() => capture.event("inventory")));
      const taken = await seconds(() => capture.event("checkpoint", "baseline"));
      await capture.stop();
      if (readdirSync(join(copy, "content")).length !== files) throw new Error("not everything was retained");
      return cleared(taken);
    },
  });
  const detail = `${time.rea.toFixed(2)} s against ${time.tools.toFixed(2)} s`;
  report(`retaining 500 MB in ${files} files against cp and sha256sum`, time.rea / time.tools, "×", {
    atMost: 1,
    detail,
  });
  report("  with the start of rea and its inventory", (time.rea + median(startUps)) / time.tools, "×");
  rmSync(home, { recursive: true });
}

/** Of a process, the children it has waited for, and its live children other than `except`. */
function processorSeconds(pid: number, except: unknown): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]?.split(" ") ?? [];
  const own = fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks) / 100, 0);
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean).map(Number);
  return children.reduce((sum, child) => {
    try {
      return child === except ? sum : sum + processorSeconds(child, except);
    } catch {
      return sum;
    }
  }, own);
}

async function watching(desktop: Awaited<ReturnType<typeof startTestDesktop>>): Promise<void> {
  for (let window = 0; window < 20; window++) desktop.spawn(["xmessage", `window ${window}`]);
  const listed = () =>
    Bun.spawnSync(["xprop", "-root", "_NET_CLIENT_LIST"], desktop).stdout.toString().split("0x").length - 1;
  await until("20 windows", () => listed() === 20);
  await using capture = startCapture(["--desktop-entry", "org.xfce.mousepad"], desktop);
  const { pid } = await capture.event("launched");
  await capture.event("window_open");
  await Bun.sleep(3000);
  const before = processorSeconds(capture.child.pid, pid);
  const waited = await seconds(() => Bun.sleep(WATCHED_SECONDS * 1000));
  const share = (100 * (processorSeconds(capture.child.pid, pid) - before)) / waited;
  report("watching an idle Mousepad beside 20 windows", share, "% of a core", { atMost: 3 });
}

const desktop = await startTestDesktop();
const wanted = (part: string): boolean => process.argv.length < 3 || process.argv.includes(part);
try {
  if (wanted("checkpoints")) await checkpoints(desktop.env);
  if (wanted("renaming")) await renaming(desktop.env);
  if (wanted("retention")) for (const files of [20, 5000]) await retention(desktop.env, files);
  if (wanted("watching")) await watching(desktop);
} finally {
  await desktop.stop();
  removeScratchFolders();
}
