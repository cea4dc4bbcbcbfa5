import { afterEach, beforeEach, describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { openCapture } from "../../src/capture-format/reader";
import { readStatus } from "../../src/host/procfs";
import { captureScript, checkpointNames } from "../capture/support";
import { mustRun } from "../support/apt-root";
import { startTestDesktop, type TestDesktop, until } from "../support/desktop";
import { startCapture } from "../support/live-capture";
import { REA, run } from "../support/rea";
import { scratchFolder } from "../support/scratch";

let desktop: TestDesktop;
beforeEach(async () => {
  desktop = await startTestDesktop({ home: scratchFolder({ "notes.txt": "saved\n" }) });
});
afterEach(() => desktop.stop());

const isRunning = (pid: number) => readStatus(pid)?.ended === false;

describe("with unsaved text in FeatherPad, which SIGTERM would destroy", () => {
  const WORDS = ["--executable", "featherpad", "--argument", "notes.txt"];
  const notes = () => readFileSync(join(desktop.home, "notes.txt"), "utf8");
  const titled = (pattern: RegExp) =>
    until(`a window ${pattern}`, async () =>
      pattern.test((await run(["xdotool", "getactivewindow", "getwindowname"], desktop)).stdout),
    );
  async function typeUnsaved() {
    await titled(/notes\.txt/);
    await mustRun(["xdotool", "type", "un"], desktop);
    await titled(/^\*/);
  }
  async function answerSave() {
    await titled(/^FeatherPad/i);
    await mustRun(["xdotool", "key", "Return"], desktop);
    await until("the save", () => notes() === "unsaved\n");
  }
  function atTerminal() {
    const output = join(scratchFolder(), "cap");
    let screen = "";
    const child = Bun.spawn([REA, "capture", "--output", output, ...WORDS], {
      env: desktop.env,
      cwd: desktop.home,
      terminal: {
        data(_, bytes) {
          screen += Buffer.from(bytes);
        },
      },
    });
    return { child, output, shown: (text: string) => until(text, () => screen.includes(text)) };
  }

  test("`stop` at a terminal waits for the answer, and the save is captured", async () => {
    const { child, output, shown } = atTerminal();
    await typeUnsaved();
    child.terminal.write("stop\n");
    await shown("may have unsaved work");
    await answerSave();
    expect(await child.exited).toBe(0);
    const { result, readContent } = openCapture(output);
    const saved = result.state.checkpoints.at(-1).changes.find(({ path }) => path.endsWith("notes.txt"));
    expect(Buffer.from(readContent(saved.after.sha256)).toString()).toBe("unsaved\n");
    expect([checkpointNames(result), result.session.cleanup.terminated]).toEqual([["baseline", "stop", "exit"], []]);
  });

  test.each([
    ["a second `stop`", 0, (terminal) => terminal.write("stop\nstop\n")],
    ["Ctrl-C", 130, (terminal) => terminal.write("\x03")],
    ["a closed terminal", 130, (terminal) => terminal.close()],
  ])("after %s it can still be saved", async (_, status, end) => {
    const { child, output } = atTerminal();
    await typeUnsaved();
    end(child.terminal);
    expect(await child.exited).toBe(status);
    expect(openCapture(output).limitations.join()).toContain("left running with any unsaved work");
    await answerSave();
  });

  test.each(["time_limit", "stop"])(
    "after the time limit or the end of stdin (%s) it can still be saved",
    async (reason) => {
      const limit = reason === "time_limit" ? ["--max-duration-seconds", "8"] : [];
      await using capture = startCapture([...WORDS, ...limit], desktop);
      await typeUnsaved();
      if (reason === "stop") capture.child.stdin.end();
      const { exitCode, result } = await capture.finished();
      expect([exitCode, result.session.end_reason, (await capture.event("left_running")).because]).toEqual([
        0,
        reason,
        "open",
      ]);
      expect(result.state.checkpoints.at(-1)).toMatchObject({ name: "exit", application_running: true });
      await answerSave();
    },
  );

  test("a script's `stop` goes on to the signals, and says so", async () => {
    await using capture = startCapture(WORDS, desktop);
    const { pid } = await capture.event("launched");
    await typeUnsaved();
    const { limitations } = await capture.stop();
    expect([isRunning(pid), notes()]).toEqual([false, "saved\n"]);
    expect(limitations).toContain("ended by a signal, because a window stayed open");
  });
});

test("what an application left behind is ended once its window has closed, whatever became of its environment", async () => {
  const script = "env -i setsid -f sh -c 'echo $$ > helper; exec sleep 600'; exec xmessage -name demo-app hello";
  await using capture = captureScript(desktop, script);
  await capture.event("window_open");
  capture.child.stdin.end();
  const { result } = await capture.finished();
  const helper = Number(readFileSync(join(capture.home, "helper"), "utf8"));
  expect([result.session.cleanup.terminated, isRunning(helper)]).toEqual([[helper], false]);
});

test("a slow starter is warned about, and then captured", async () => {
  await using capture = captureScript(desktop, "mkfifo go; read < go; exec xmessage -name demo-app hello");
  await capture.event("no_window");
  await run(["sh", "-c", "echo > go"], { cwd: capture.home });
  await capture.event("window_open");
  const { exitCode, result } = await capture.stop();
  expect([exitCode, result.session.window_class]).toEqual([0, "Xmessage"]);
});
