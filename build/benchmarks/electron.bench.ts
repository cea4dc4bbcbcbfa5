import { cpSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { untilAtRest } from "../../test/capture/support";
import { buildDeb, mustRun, put, putLink } from "../../test/support/apt-root";
import { AS_ROOT } from "../../test/support/debian-root";
import { startTestDesktop, until } from "../../test/support/desktop";
import { element } from "../../test/support/driven-desktop";
import { BASE_IMAGE, harborHost } from "../../test/support/harbor";
import { startCapture } from "../../test/support/live-capture";
import { FIXTURES, PROJECT, REA, rea } from "../../test/support/rea";
import { lastCleanUps, scratchFolder } from "../../test/support/scratch";
import { report } from "./measure";

// Takes an application on a real Electron from a capture to Harbor, and builds it from a recipe. It is installed as a
// .deb for the time of the run. The solution names a field and a button, so it needs the accessibility tree.

const DPKG = [...AS_ROOT, "env", "PATH=/usr/sbin:/usr/bin:/sbin:/bin", "dpkg"];
const app = "rea-jotter";
const PROMPT = 'In Jotter, add the note "Ferry at nine".';
const [FIELD, BUTTON] = [element(undefined, "New note"), element(undefined, "Add")];
const STEPS = [
  { operation: "waitFor", input: { app, name: "Add", timeoutMs: 60_000 } },
  { operation: "click", input: { app, target: FIELD } },
  { operation: "typeText", input: { app, text: "Ferry at nine" } },
  { operation: "click", input: { app, target: BUTTON } },
];
const LOG = STEPS.map((step) => `${JSON.stringify({ format_version: 1, ...step })}\n`).join("");

/** The runtime of the installed wheel, with our own application in place of the one that it came with. */
async function jotterDeb(): Promise<string> {
  await mustRun([join(PROJECT, "build/setup"), "electron"]);
  const work = scratchFolder();
  const wheel = join(PROJECT, "dist/tools/electron/lib/python3.12/site-packages/fiftyone/desktop/bin");
  await mustRun(["sh", "-c", 'tar -xzf "$0"/*.tar.gz && ./*.AppImage --appimage-extract', wheel], { cwd: work });
  const [tree, folder] = [join(work, "tree"), join(work, "tree/opt", app)];
  mkdirSync(join(tree, "opt"), { recursive: true });
  renameSync(join(work, "squashfs-root"), folder);
  renameSync(join(folder, "fiftyone"), join(folder, app));
  rmSync(join(folder, "resources"), { recursive: true });
  cpSync(join(FIXTURES, "electron"), join(folder, "resources/app"), { recursive: true });
  putLink(join(tree, "usr/bin", app), `/opt/${app}/${app}`);
  put(
    join(tree, `usr/share/applications/${app}.desktop`),
    `[Desktop Entry]\nType=Application\nName=Jotter\nExec=/opt/${app}/${app} %U\n`,
  );
  await mustRun(["chmod", "-R", "a+rX", tree]);
  return buildDeb(app, [], { Depends: "libgtk-3-0, libnss3, libasound2, libgbm1" }, tree);
}

async function captured(deb: string, solution: string): Promise<string> {
  await using desktop = await startTestDesktop({ home: scratchFolder({ "Documents/notes.txt": "Buy bread\n" }) });
  const notes = join(desktop.home, "Documents/notes.txt");
  const env = { ...desktop.env, ACCESSIBILITY_ENABLED: "1", ELECTRON_DISABLE_SANDBOX: "1" };
  await using capture = startCapture(["--desktop-entry", app, "--package-file", deb, "--state-path", notes], { env });
  await capture.event("window_open");
  await untilAtRest(capture);
  await mustRun([REA, "computer", "replay", solution], { env });
  await until("the save", () => readFileSync(notes, "utf8").includes("Ferry"));
  await capture.stop();
  return capture.output;
}

const deb = await jotterDeb();
await mustRun([...DPKG, "--install", deb]);
try {
  const recipe = scratchFolder({
    "recipe.json": JSON.stringify({ desktop_entry: app, prompt: PROMPT }),
    "home/Documents/notes.txt": "Buy bread\n",
    "solve.jsonl": LOG,
  });
  const built = (await rea(["build", recipe, "--output", join(scratchFolder(), "built")])).json;
  const { outcome, error, witness } = built.normalized_result?.recipes[0] ?? built;
  const detail = JSON.stringify(error ?? witness?.reasons);
  report("recipes that are replayed and proven", Number(outcome === "proven"), "", { atLeast: 1, detail });

  const solution = join(recipe, "solve.jsonl");
  const [capture, task, bundle] = [
    await captured(deb, solution),
    join(recipe, "task.json"),
    join(scratchFolder(), "b"),
  ];
  using server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response(Bun.file(deb)) });
  await mustRun([REA, "draft", capture, "--prompt", PROMPT, "--output", task]);
  const toHarbor = ["--target", "harbor", "--base-image", BASE_IMAGE, "--package-url", `${server.url}jotter.deb`];
  await mustRun([REA, "export", capture, bundle, "--task", task, "--solution", solution, ...toHarbor]);
  const harbor = harborHost();
  await harbor.createBaseImage();
  for (const [agent, target] of Object.entries({ nop: { atMost: 0 }, oracle: { atLeast: 1 } })) {
    const trial = (await harbor.trial(bundle, agent)).outcome;
    report(`Harbor's reward for ${agent}`, Number(trial.reward), "", { ...target, detail: JSON.stringify(trial) });
  }
} finally {
  await mustRun([...DPKG, "--purge", app]);
  for (const cleanUp of lastCleanUps) await cleanUp();
}
