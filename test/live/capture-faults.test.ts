import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { historyOf } from "../../src/capture-format/history";
import { openCapture } from "../../src/capture-format/reader";
import { sha256 } from "../../src/core/sha256";
import { captureScript, checkpointNames, marked, scriptNamed } from "../capture/support";
import { startTestDesktop, type TestDesktop, until } from "../support/desktop";
import { REA, rea, run } from "../support/rea";
import { scratchFolder } from "../support/scratch";

const WINDOW = "exec xmessage -name demo-app hello";
/** Sparse files of equal content: long to retain, and small on the disk. */
const BALLAST = "truncate -s 60M ballast-{1..400}";

let desktop: TestDesktop;
beforeAll(async () => {
  desktop = await startTestDesktop();
});
afterAll(() => desktop.stop());

const namesIn = (folder: string) => (fs.existsSync(folder) ? fs.readdirSync(folder) : []);

describe.each(["Ctrl-C", "SIGTERM", "a closed terminal"])("%s", (how) => {
  const copying = (output: string) => namesIn(join(output, "content")).some((name) => name.endsWith(".partial"));
  const hasFile = (name: string) => (_: string, home: string) => fs.existsSync(join(home, name));
  const phases = {
    "while dpkg-query hangs": { hang: true, reached: hasFile("asked") },
    "during the baseline": { before: BALLAST, reached: copying },
    "during the session": { script: `: > up; ${WINDOW}`, reached: hasFile("up"), kept: ["baseline"] },
    "during a checkpoint": {
      script: `${BALLAST}; : > up; ${WINDOW}`,
      line: "slow",
      reached: copying,
      kept: ["baseline"],
    },
    "while the application is ending": {
      script: "trap ': > ending; sleep 2; exit' TERM; : > up; sleep 600 & wait",
      line: "stop",
      reached: hasFile("ending"),
      kept: ["baseline", "stop"],
    },
    "during the exit checkpoint": { script: BALLAST, reached: copying, kept: ["baseline"] },
  };

  test.each(Object.keys(phases))("%s leaves a valid capture or nothing, and no process", async (phase) => {
    const { hang, before, script = WINDOW, line, reached, kept } = phases[phase];
    const home = scratchFolder({ "doc.txt": "mine" });
    const [output, mark] = [join(scratchFolder(), "cap"), crypto.randomUUID()];
    if (before) Bun.spawnSync(["bash", "-c", before], { cwd: home });
    const tools = hang ? `${dirname(scriptNamed("dpkg-query", ': > "$HOME/asked"; sleep 600'))}:` : "";
    const child = Bun.spawn(
      [REA, "capture", "--executable", scriptNamed("demo-app", script), "--whole-home", "--output", output],
      {
        env: { ...desktop.env, HOME: home, TEST_MARK: mark, PATH: tools + desktop.env.PATH },
        cwd: home,
        terminal: { data() {} },
      },
    );
    if (line) {
      await until("the application", () => fs.existsSync(join(home, "up")));
      child.terminal.write(`${line}\n`);
    }
    await until(phase, () => reached(output, home));
    if (how === "Ctrl-C") child.terminal.write("\x03");
    else if (how === "SIGTERM") child.kill("SIGTERM");
    else child.terminal.close();

    expect(await child.exited).toBe(130);
    await until("the processes to end", () => marked(mark).length === 0, 2000);
    expect(fs.readFileSync(join(home, "doc.txt"), "utf8")).toBe("mine");
    if (!kept) return expect(fs.existsSync(output)).toBe(false);
    const { result } = openCapture(output);
    expect([result.session.end_reason, checkpointNames(result)]).toEqual(["cancelled", kept]);
    expect(namesIn(join(output, "content")).filter((name) => name !== sha256(""))).toEqual([sha256("mine")]);
  });
});

test("a long baseline shows a progress bar at a terminal", async () => {
  const home = scratchFolder();
  Bun.spawnSync(["bash", "-c", BALLAST], { cwd: home });
  let screen = "";
  const child = Bun.spawn([REA, "capture", "--executable", "true", "--whole-home", "--output", "cap"], {
    env: { ...desktop.env, HOME: home },
    cwd: home,
    terminal: {
      data(_, bytes) {
        screen += Buffer.from(bytes);
      },
    },
  });
  await until("the bar", () => /\[#+ *\] \d+% Retaining 400 files/.test(screen));
  child.kill("SIGINT");
  expect(await child.exited).toBe(130);
});

test("after SIGKILL, readers name the folder as an unfinished capture, and no xprop is left", async () => {
  await using capture = captureScript(desktop, WINDOW);
  const { pid } = await capture.event("launched");
  await capture.event("window_open");
  capture.child.kill("SIGKILL");
  await capture.child.exited;
  await until("only the application to be left", () => capture.leftovers().join() === `${pid}`);
  process.kill(pid, "SIGKILL");
  const { exitCode, json } = await rea(["state", capture.output]);
  expect([exitCode, json.error.code]).toEqual([2, "capture_unfinished"]);
});

test("an application that ignores SIGTERM in a session of its own is killed", async () => {
  await using capture = captureScript(
    desktop,
    `trap '' TERM; setsid -f bash -c 'xmessage -name demo-app hello; exec sleep 600'`,
  );
  await capture.event("window_open");
  const { exitCode, result, limitations } = await capture.stop();
  expect([exitCode, result.session.cleanup.killed.length, capture.leftovers()]).toEqual([0, 1, []]);
  expect(limitations).toContain("SIGTERM did not end");
});

test("an application that dies at its launch for the loss of the display ends the capture", async () => {
  await using own = await startTestDesktop();
  await using capture = captureScript(own, "while xprop -root >/dev/null; do sleep 0.1; done; exit 1");
  await capture.event("launched");
  own.server.kill("SIGTERM");
  const { exitCode, result } = await capture.finished();
  expect([exitCode, result.session.end_reason]).toEqual([4, "exit"]);
});

test.each(["server", "manager"])(
  "when the X %s dies the windows are unknown, so the application has not exited",
  async (victim) => {
    await using own = await startTestDesktop();
    await using capture = captureScript(own, WINDOW);
    const { pid } = await capture.event("launched");
    await capture.event("window_open");
    own[victim].kill(victim === "server" ? "SIGTERM" : "SIGKILL");
    await capture.event("windows_unreadable");
    if (victim === "manager") process.kill(pid, "SIGKILL");
    await until("the application to end", () => !capture.leftovers().includes(pid));
    await capture.checkpoint("blind");
    const { exitCode, result, limitations } = await capture.stop();
    expect([exitCode, checkpointNames(result), capture.leftovers()]).toEqual([
      0,
      ["baseline", "blind", "stop", "exit"],
      [],
    ]);
    expect(limitations).toContain("The window list could not always be read");
  },
);

test("an xprop that hangs is given up on, and the session goes on", async () => {
  const REA_XPROP_COMMAND = scriptNamed(
    "xprop",
    '[[ $1 = -root ]] && rm "$HOME/hang" 2>/dev/null && sleep 600; exec xprop "$@"',
  );
  await using capture = captureScript(desktop, WINDOW, { env: { REA_XPROP_COMMAND } });
  await capture.event("window_open");
  fs.writeFileSync(join(capture.home, "hang"), "");
  expect((await capture.event("windows_unreadable")).reason).toContain("did not finish");
  expect([(await capture.stop()).exitCode, capture.leftovers()]).toEqual([0, []]);
});

describe("a full disk", () => {
  /** Captures onto a disk of 1 MiB. `meanwhile` runs after the checkpoint "solved", in the application. */
  async function captureOnSmallDisk(before: string, meanwhile: string) {
    const [disk, copy] = [scratchFolder(), join(scratchFolder(), "cap")];
    const wrapper = `${before}; "$@"; status=$?; cp -a "$DISK/cap" ${copy}; exit $status`;
    const through = ["bwrap", "--dev-bind", "/", "/", "--size", "1048576", "--tmpfs", disk, "sh", "-c", wrapper, "sh"];
    const script = `mkfifo go; echo solved > doc.txt; (read < go; ${meanwhile}; : > done) & ${WINDOW}`;
    const home = scratchFolder({ "doc.txt": "start" });
    const options = { home, through, output: `${disk}/cap`, env: { DISK: disk }, words: ["--whole-home"] };
    await using capture = captureScript(desktop, script, options);
    await capture.event("window_open");
    await capture.checkpoint("solved");
    await run(["sh", "-c", "echo > go"], { cwd: home });
    await until("the other program", () => fs.existsSync(join(home, "done")));
    expect([(await capture.stop()).exitCode, capture.leftovers()]).toEqual([0, []]);
    const { result, readContent, limitations } = openCapture(copy);
    const text = (name: string, checkpoint: number) =>
      Buffer.from(readContent(historyOf(result.state).at(join(home, name), checkpoint).version.sha256)).toString();
    expect([text("doc.txt", 0), text("doc.txt", 1)]).toEqual(["start", "solved\n"]);
    const omitted = result.state.omissions.map(({ path, reason }) => `${reason} ${basename(path)}`);
    return { result, text, omitted, limitations: limitations.join("\n"), capture };
  }
  const BIG = "head -c 3000000 /dev/urandom > big";
  const FILL = 'cat /dev/zero > "$DISK/filler"';

  test("at the baseline costs the file that did not fit, and says so at once", async () => {
    const { omitted, capture } = await captureOnSmallDisk(BIG, ":");
    expect([omitted, (await capture.event("disk_full")).files]).toEqual([["disk_full big"], [`${capture.home}/big`]]);
  });

  test("at a checkpoint costs none of the files beside that one", async () => {
    const { omitted, text, result } = await captureOnSmallDisk(
      ":",
      `${BIG}; for n in {1..150}; do echo $n > n$n; done`,
    );
    expect([omitted, text("n150", 2), result.format_version]).toEqual([["disk_full big"], "150\n", 2]);
  });

  test("that another program has filled still takes the record", async () => {
    const { omitted, result } = await captureOnSmallDisk(":", `${FILL}; echo later > doc.txt`);
    expect(omitted).toContain("disk_full doc.txt");
    expect(checkpointNames(result)).toEqual(["baseline", "solved", "stop", "exit"]);
  });

  test("without room to record a later checkpoint keeps the earlier ones", async () => {
    const { result, limitations } = await captureOnSmallDisk(":", `${FILL}; touch empty-{1..3000}`);
    expect(checkpointNames(result)).toEqual(["baseline", "solved"]);
    expect(limitations).toContain('no room to record the checkpoint "stop"');
  });
});

test("a mount point is named and not entered, unless it is selected", async () => {
  const home = scratchFolder();
  const through = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", `${home}/disk`, "--tmpfs", `${home}/chosen`];
  await using capture = captureScript(desktop, "echo > disk/a; echo > chosen/b", {
    home,
    through,
    words: ["--state-path", "chosen"],
  });
  const { result, limitations } = await capture.finished();
  expect(result.state.checkpoints.at(-1).changes.map(({ path }) => path)).toEqual([`${home}/chosen/b`]);
  expect(limitations).toContain(`${home}/disk is a mount point`);
});

describe("as a user who is not root", () => {
  const isRoot = process.getuid() === 0;

  /** Root becomes `nobody`, who needs a home, an output folder and a copy of the executable within reach. */
  async function asOrdinaryUser(home: string) {
    if (!isRoot) return {};
    const folder = scratchFolder();
    fs.copyFileSync(REA, join(folder, "rea"));
    await run(["chown", "-R", "65534:65534", home, folder]);
    const through = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"];
    return { through, executable: join(folder, "rea"), output: join(folder, "capture") };
  }

  test("what cannot be read is unknown, never deleted", async () => {
    const home = scratchFolder({ "closing/a": "a", "listable/b": "b", "opening/c": "c", secret: "d" });
    fs.chmodSync(join(home, "opening"), 0);
    fs.chmodSync(join(home, "secret"), 0);
    const script = "chmod 0 closing; chmod 400 listable; chmod 700 opening";
    await using capture = captureScript(desktop, script, {
      home,
      ...(await asOrdinaryUser(home)),
      words: ["--whole-home"],
    });
    const { state } = (await capture.finished()).result;
    const last = state.checkpoints.at(-1);
    expect([last.changes.map(({ kind }) => kind), last.unconfirmed_changes]).toEqual([
      ["modified", "modified", "modified"],
      3,
    ]);
    expect(state.omissions).toEqual([
      { checkpoint: "baseline", path: `${home}/secret`, reason: "unreadable", detail: "EACCES" },
    ]);
    const seen = ["closing/a", "listable/b", "opening/c"].map((path) => historyOf(state).at(join(home, path), 1).state);
    expect(seen).toEqual(["unknown", "unknown", "unknown"]);
  });

  test("an output folder of another user is refused", async () => {
    // Only root can give a folder away. Anybody else finds one of root's that is empty.
    const output = isRoot
      ? scratchFolder()
      : ["/usr/local/src", "/usr/local/games", "/srv", "/media"].find(
          (path) => fs.existsSync(path) && namesIn(path).length === 0,
        );
    if (isRoot) fs.chownSync(output, 65534, 65534);
    await using capture = captureScript(desktop, WINDOW, { output });
    expect((await capture.finished()).json.error.code).toBe("output_not_owned");
  });
});
