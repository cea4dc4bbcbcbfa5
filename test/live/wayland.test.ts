import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isAlive } from "../../src/host/procfs";
import { scriptNamed, untilAtRest } from "../capture/support";
import { until } from "../support/desktop";
import { chromiumCommand } from "../support/driven-desktop";
import { BASE_IMAGE, harborHost } from "../support/harbor";
import { FIXTURES, rea } from "../support/rea";
import { scratchFolder } from "../support/scratch";
import { startWaylandSession } from "../support/wayland";

const TO_HARBOR = ["--target", "harbor", "--base-image", BASE_IMAGE];

describe("in a Wayland session", () => {
  let session: Awaited<ReturnType<typeof startWaylandSession>>;
  beforeAll(async () => {
    session = await startWaylandSession(scratchFolder());
  });
  afterAll(() => session[Symbol.asyncDispose]());

  test.each([
    ["GTK 4", "exec gnome-text-editor"],
    ["Qt", "exec featherpad"],
    ["Firefox", "exec firefox-esr --offline about:blank"],
    // The launcher leaves at once, and Chromium writes over its environment.
    ["Chromium", `setsid -f ${chromiumCommand("/dev/null").join(" ")} --ozone-platform-hint=auto`],
  ])("%s starts on Xwayland, closes when asked, and leaves no process", async (name, command) => {
    await using capture = session.capture("--executable", scriptNamed("demo-app", command));
    await capture.event("window_open");
    const { processes, exit, cleanup } = (await capture.stop()).result.session;
    expect([exit.signal, cleanup.remaining], name).toEqual([null, []]);
    expect(processes.filter(({ pid, start_time }) => isAlive({ pid, startTime: start_time }))).toEqual([]);
  });

  test("an application that insists on Wayland is reported at once, and Ctrl-C does not kill it", async () => {
    await using capture = session.capture("--executable", scriptNamed("demo-app", "GDK_BACKEND=wayland exec mousepad"));
    const { pid } = await capture.event("launched");
    expect((await capture.event("no_window")).message).toContain("cannot see a Wayland window");
    capture.child.kill("SIGINT");
    expect((await capture.finished()).result.session.cleanup).toMatchObject({ terminated: [], remaining: [pid] });
    process.kill(pid);
  });

  async function expectOnlyElements(variables = {}) {
    const doctor = (await session.rea(["doctor", "capture", "computer"], variables)).json;
    expect(doctor.commands).toMatchObject([
      { command: "capture", status: "ready" },
      { command: "computer", status: "limited", limits: [expect.stringContaining("no screenshots")] },
    ]);
    const { operations } = (await session.rea(["computer", "capabilities"], variables)).json;
    expect(operations).toMatchObject({ getAppState: true, screenshot: false, typeText: false });
  }

  test("the doctor and the driver agree that there are only elements", () => expectOnlyElements());

  test("with variables that say X11, an Xwayland before 23.1 takes input and gives a window's picture", async () => {
    const variables = { WAYLAND_DISPLAY: undefined, XDG_SESSION_TYPE: "x11" };
    const version = Bun.spawnSync(["Xwayland", "-version"]).stderr.toString();
    if (Number(/Version (\d+)/.exec(version)[1]) >= 23) return expectOnlyElements(variables);

    const computer = async (words: string) => (await session.rea(["computer", ...words.split(" ")], variables)).json;
    const act = (words: string) => computer(`${words} --app numbers.txt`);
    expect((await session.rea(["doctor", "computer"], variables)).json.commands).toMatchObject([
      { status: "limited", limits: [expect.stringContaining("no screenshot of the whole screen")] },
    ]);
    expect(await computer("capabilities")).toMatchObject({
      operations: { typeText: true, drag: true, scroll: true, screenshot: false },
      supports: { observation: { screenshots: true } },
    });
    expect((await computer("screenshot")).error.code).toBe("unsupported_capability");

    await session.run("sh", "-c", "seq 1000 7 4000 > ~/numbers.txt");
    await session.run("sh", "-c", "GDK_BACKEND=x11 setsid -f mousepad --disable-server ~/numbers.txt >/dev/null 2>&1");
    await act("wait-for --role text --timeout-ms 60000");
    expect((await act("type-text --text hello --restore-window")).outcome.state).toBe("verified");
    const scrolled = await act("scroll --x 200 --y 200 --direction down");
    expect(scrolled.outcome.state, scrolled.outcome.reason).toBe("verified");
    const withMenu = await act("click --x 200 --y 200 --mouse-button right");
    expect(withMenu.freshState.screenshot.data).not.toBe(scrolled.freshState.screenshot.data);
    await act("press-key --key Escape");
    // Mutter keeps a window mapped while it is minimized.
    await session.run("sh", "-c", "xdotool search --onlyvisible --name numbers.txt windowminimize");
    await until("the window to be minimized", async () => (await act("list-windows")).windows[0].minimized);
    expect((await act("click --x 200 --y 200")).error.message).toBe(
      "The window is minimized, or on another workspace.",
    );
    // On a busy machine Mutter may take longer than the driver waits. The driver then sends nothing, and says to ask again.
    const restoring = (words: string) =>
      until("the window to be restored", async () => {
        const answer = await act(`${words} --restore-window`);
        return answer.dispatched && answer;
      });
    expect((await restoring("click --x 200 --y 200")).freshState.snapshot.window.minimized).toBe(false);
    // It also stays mapped on another workspace, whether the window or the user went there.
    for (const leave of ["wmctrl -r numbers.txt -t 1", "wmctrl -s 2"]) {
      await session.run("sh", "-c", leave);
      await until("the window to be away", async () => (await act("list-windows")).windows[0].minimized);
      for (const words of ["click --x 200 --y 200", "type-text --text lost"])
        expect(await act(words), words).toMatchObject({ dispatched: false, outcome: { state: "not_attempted" } });
      expect((await restoring("type-text --text +")).outcome.state).toBe("verified");
    }
    await act("hotkey --key ctrl+s");
    const saved = readFileSync(join(session.home, "numbers.txt"), "utf8");
    expect(saved).toMatch(/^hello1000[\d\n]*\+\+[\d\n]*$/);
    expect(await act("hotkey --key ctrl+q")).toMatchObject({ dispatched: true, outcome: { state: "indeterminate" } });
  });
});

/** The README's route with one recipe's home, and its task unless another is given: capture, `stop`, draft and export. */
async function demonstrateAndExport(name: string, task?: { prompt: string; script: string }) {
  const recipe = join(FIXTURES, "recipes", name);
  const { desktop_entry, arguments: files, prompt } = JSON.parse(readFileSync(join(recipe, "recipe.json"), "utf8"));
  const home = scratchFolder();
  cpSync(join(recipe, "home"), home, { recursive: true });
  const solution = scriptNamed("solve.sh", task?.script ?? readFileSync(join(recipe, "solve.sh"), "utf8"));

  await using session = await startWaylandSession(home);
  const documents = files.map((file) => `--argument=${join(home, file)}`);
  await using capture = session.capture("--desktop-entry", desktop_entry, ...documents);
  await capture.event("window_open");
  await untilAtRest(capture);
  await session.run(solution);
  await untilAtRest(capture);
  const { exit, cleanup } = (await capture.stop()).result.session;
  expect([exit, cleanup.killed, cleanup.remaining]).toEqual([{ code: 0, signal: null }, [], []]);

  for (const words of [
    ["draft", capture.output, "--prompt", task?.prompt ?? prompt, "--output", "task.json"],
    ["export", capture.output, "bundle", "--task", "task.json", "--by-name", ...TO_HARBOR, "--solution", solution],
  ]) {
    const { exitCode, stdout } = await session.rea(words);
    expect(exitCode, stdout).toBe(0);
  }
  return { bundle: join(session.work, "bundle"), solution, home };
}

test("a Chromium task passes its own solution, because the capture closed the browser as an episode does", async () => {
  const prompt = 'In Chromium, bookmark the open page as "Scratch paper".';
  const { bundle, solution, home } = await demonstrateAndExport("chromium", {
    prompt,
    script: 'xdotool key ctrl+d sleep 3 type "Scratch paper"; xdotool key Return sleep 3',
  });
  const profile = (name: string) => readFileSync(join(home, ".config/chromium/Default", name), "utf8");
  expect(profile("Bookmarks")).toContain("Scratch paper");
  expect(JSON.parse(profile("Preferences")).profile.exit_type).toBe("Normal");

  const solved = await rea(["run", bundle, "--", solution]);
  expect(solved.exitCode, solved.stdout).toBe(0);
  expect((await rea(["run", bundle, "--", "true"])).exitCode).toBe(1);
});

describe("from a Wayland session to Harbor", () => {
  const harbor = harborHost();
  beforeAll(harbor.createBaseImage);

  test.each(["mousepad", "libreoffice-calc"])("%s: doing nothing scores 0, and the solution 1", async (name) => {
    const { bundle } = await demonstrateAndExport(name);
    expect((await harbor.trial(bundle, "nop")).outcome).toEqual({ reward: 0 });
    expect((await harbor.trial(bundle, "oracle")).outcome).toEqual({ reward: 1 });
  });
});
