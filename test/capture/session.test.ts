import { afterAll, beforeAll, expect, test } from "bun:test";
import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openCapture } from "../../src/capture-format/reader";
import { readStatus } from "../../src/host/procfs";
import { startTestDesktop, type TestDesktop, until } from "../support/desktop";
import { startCapture } from "../support/live-capture";
import { REA, run } from "../support/rea";
import { scratchFolder } from "../support/scratch";
import { captureScript, checkpointNames, scriptNamed } from "./support";

const WINDOW = "exec xmessage -name demo-app hello";
let desktop: TestDesktop;
beforeAll(async () => {
  desktop = await startTestDesktop();
});
afterAll(() => desktop.stop());

const setProperty = (id, name, format, value) =>
  run(["xprop", "-id", id, "-f", name, format, "-set", name, value], desktop);

async function strangerWindow(name: string) {
  const child = desktop.spawn(["xmessage", "-name", name, "hello"]);
  const id = (
    await run(["xdotool", "search", "--sync", "--onlyvisible", "--classname", `^${name}$`], desktop)
  ).stdout.trim();
  return {
    id,
    child,
    async [Symbol.asyncDispose]() {
      child.kill();
      await child.exited;
    },
  };
}

test("lines name checkpoints; a repeated or reserved name is refused and the session goes on; the end of stdin stops it", async () => {
  await using capture = captureScript(desktop, WINDOW);
  const many = Array.from({ length: 20 }, (_, index) => `step ${index}`);
  capture.send(
    [
      "",
      "checkpoint",
      "checkpoint  first",
      "first",
      "exit",
      "checkpoint stop",
      "x".repeat(300),
      "any text\r",
      ...many,
    ].join("\n"),
  );
  capture.child.stdin.end();
  const { exitCode, result } = await capture.finished();
  expect([exitCode, result.session.end_reason]).toEqual([0, "stop"]);
  expect(checkpointNames(result)).toEqual([
    "baseline",
    "checkpoint-1",
    "checkpoint-2",
    "first",
    "any text",
    ...many,
    "stop",
    "exit",
  ]);
  const refused = capture.updates.filter(({ event }) => event?.kind === "checkpoint_refused");
  expect(refused.map(({ event }) => event.reason)).toEqual(["repeated", "reserved", "reserved", "too_long"]);
  expect(capture.leftovers()).toEqual([]);
});

test("the application has exited only when no process carries the run token, and its last writes are recorded", async () => {
  await using capture = captureScript(
    desktop,
    `mkfifo go; setsid -f bash -c 'echo > ready; read < go; echo late > late.txt'`,
  );
  const { pid } = await capture.event("launched");
  await until("the launcher to leave", () => existsSync(join(capture.home, "ready")) && !readStatus(pid));
  await capture.checkpoint("orphaned");
  await run(["sh", "-c", "echo > go"], { cwd: capture.home });
  const { exitCode, result, limitations } = await capture.finished();
  expect([exitCode, result.session.end_reason, result.session.cleanup.terminated]).toEqual([0, "exit", []]);
  expect(checkpointNames(result)).toEqual(["baseline", "orphaned", "exit"]);
  expect(result.state.checkpoints[1].application_running).toBe(true);
  expect(result.state.checkpoints[2].changes).toMatchObject([{ kind: "created", path: `${capture.home}/late.txt` }]);
  expect(result.session.processes.every((each) => each.started_by_capture)).toBe(true);
  expect(limitations).toContain("No window of the application was seen");
});

test("the time limit ends the session; limits and excludes come from config.ini, and flags win", async () => {
  const config = "[capture]\nmax_duration_seconds = 0.3\nmax_file_bytes = 1KiB\nmax_entries = 7\nexclude = ~/Videos\n";
  const home = scratchFolder({ ".config/rea/config.ini": config });
  const output = join(home, "captures/one");
  await using capture = captureScript(desktop, WINDOW, {
    home,
    output,
    words: ["--max-entries", "99", "--exclude", "Music"],
  });
  const { result } = await capture.finished();
  expect([result.session.end_reason, checkpointNames(result)]).toEqual([
    "time_limit",
    ["baseline", "time-limit", "exit"],
  ]);
  expect(result.state.limits).toEqual({
    max_duration_seconds: 0.3,
    max_file_bytes: 1024,
    max_entries: 99,
    max_content_bytes: 2 ** 30,
  });
  expect(result.state.excluded).toEqual([output, `${home}/Music`, `${home}/Videos`]);
  expect(result.state.checkpoints.flatMap(({ changes }) => changes)).toEqual([]);
});

test("the launched process's window is claimed whatever its class, with its titles unaltered", async () => {
  await using capture = captureScript(desktop, "exec xmessage -name unrelated-name hello");
  const { pid } = await capture.event("launched");
  const id = (
    await run(["xdotool", "search", "--sync", "--onlyvisible", "--classname", "unrelated-name"], desktop)
  ).stdout.trim();
  await setProperty(id, "_NET_WM_PID", "32c", `${pid}`);
  await capture.event("window_open");
  const title = 'é "quoted"\n_NET_WM_PID(CARDINAL) = 1';
  await setProperty(id, "_NET_WM_NAME", "8u", title);
  await capture.checkpoint("titled");
  const { result } = await capture.stop();
  expect(result.session.windows).toMatchObject([
    { pid, matched_by: "pid", class: "Xmessage", instance: "unrelated-name" },
  ]);
  expect(result.session.windows[0].titles.map((each) => each.title)).toEqual(["unrelated-name", title]);
});

test("a window that takes the class later is matched, and its owner is followed but never signalled", async () => {
  await using stranger = await strangerWindow("stranger");
  await setProperty(stranger.id, "_NET_WM_PID", "32c", `${stranger.child.pid}`);
  await using capture = captureScript(desktop, "exec sleep 600", { words: ["--window-class", "Extra"] });
  for (const name of ["one", "two", "three", "four"]) await capture.checkpoint(name);
  await run(["xdotool", "set_window", "--class", "EXTRA", stranger.id], desktop);
  await capture.event("window_open");
  const { result, limitations } = await capture.stop();
  expect(result.session.windows).toMatchObject([{ matched_by: "class", class: "EXTRA" }]);
  expect(result.session.processes.at(-1)).toMatchObject({ pid: stranger.child.pid, started_by_capture: false });
  expect(readStatus(stranger.child.pid).ended).toBe(false);
  expect(result.state.checkpoints.at(-1).application_running).toBe(true);
  expect(limitations).toContain(`Process ${stranger.child.pid} belongs to the application but lacks the run token`);
});

test("the pid that a flatpak's window reports claims nothing", async () => {
  const flatpak = scriptNamed("flatpak", "xmessage -name by-pid hello & exec xmessage -name org.example.Notes hello");
  const words = ["--executable", flatpak, "--argument", "run", "--argument", "org.example.Notes"];
  await using capture = startCapture(words, desktop);
  const { pid } = await capture.event("launched");
  const id = (
    await run(["xdotool", "search", "--sync", "--onlyvisible", "--classname", "by-pid"], desktop)
  ).stdout.trim();
  await setProperty(id, "_NET_WM_PID", "32c", `${pid}`);
  await capture.event("window_open");
  await capture.checkpoint("both open");
  expect((await capture.stop()).result.session.windows).toMatchObject([
    { instance: "org.example.Notes", matched_by: "class" },
  ]);
});

test("open files are recorded, documents lead changed_files, and a state folder made in another letter case counts", async () => {
  const home = scratchFolder({ "read.txt": "r", "z.txt": "old" });
  const caches = Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`.cache/${index}`, "c"]));
  const staged = scratchFolder({ ...caches, ".config/DEMO-App/rc": "a", "z.txt": "new" });
  // They are moved into place, since a sample could find the shell holding open a file that it writes.
  const writes = `mkdir -p .config .cache; mv ${staged}/.cache/* .cache; mv ${staged}/.config/* .config; mv ${staged}/z.txt .`;
  await using capture = captureScript(desktop, `${writes}; exec 3<read.txt 4>.log 5</etc/passwd; ${WINDOW}`, {
    home,
    words: ["--argument", "z.txt"],
  });
  await capture.event("window_open");
  const { changed_files } = await capture.checkpoint("written");
  expect(changed_files).toHaveLength(10);
  expect(changed_files.slice(0, 3)).toEqual(["z.txt", ".config/DEMO-App/rc", ".log"].map((path) => join(home, path)));
  const { result } = await capture.stop();
  expect(result.session.open_files).toMatchObject([
    { path: `${home}/read.txt`, written: false },
    { path: `${home}/.log`, written: true },
  ]);
  const twin = `${home}/.config/DEMO-App`;
  expect(result.state.state_directories).toContainEqual({ named: twin, path: twin, type: "directory" });
});

test("--whole-home retains all of the home, and says so", async () => {
  await using capture = captureScript(desktop, WINDOW, {
    home: scratchFolder({ "Notes/a": "a", ".rc": "b" }),
    words: ["--whole-home"],
  });
  const { state } = (await capture.stop()).result;
  expect([state.whole_home, state.baseline.files.map(({ sha256 }) => capture.content(sha256))]).toEqual([
    true,
    ["b", "a"],
  ]);
});

test("an application that dies at launch has its last 8 KiB of stderr shown, however much it wrote", async () => {
  await using capture = captureScript(
    desktop,
    "yes chatter | head -c 5000000 | tee /dev/stderr; echo no libfoo >&2; exit 7",
  );
  const { exitCode, result } = await capture.finished();
  expect([exitCode, result.session.exit.code, result.session.stderr_tail.length]).toEqual([4, 7, 8192]);
  expect((await capture.event("died_at_launch")).message).toMatch(/status 7 before it opened a window.*no libfoo$/s);
});

test("an argument that is not UTF-8 reaches the application and is selected", async () => {
  const home = scratchFolder();
  const through = ["sh", "-c", `n=$(printf 'caf\\351 it'"'"'s'); echo old > "$n"; exec "$@" --argument "$n"`, "sh"];
  await using capture = captureScript(desktop, 'echo new > "$1"', { home, through });
  await capture.finished();
  const { result, readContent } = openCapture(capture.output);
  const [change] = result.state.checkpoints.at(-1).changes;
  expect(change).toMatchObject({ kind: "modified", path: `${home}/caf\udce9 it's` });
  expect(Buffer.from(readContent(change.before.sha256)).toString()).toBe("old\n");
});

test("a terminal gets a prompt, the changed files and a hint when nothing was saved", async () => {
  const home = scratchFolder({ "doc\x1b[31m.txt": "old" });
  let screen = "";
  const child = Bun.spawn(
    [REA, "capture", "--executable", scriptNamed("demo-app", WINDOW), "--whole-home", "--output", "cap"],
    {
      env: { ...desktop.env, HOME: home, NO_COLOR: "1" },
      cwd: home,
      terminal: {
        data(_, bytes) {
          screen += Buffer.from(bytes);
        },
      },
    },
  );
  const shown = (text: string) => until(text, () => screen.includes(text));
  await shown("take a checkpoint");
  child.terminal.write("\n");
  await shown("It may save only when its window is closed");
  writeFileSync(join(home, "doc\x1b[31m.txt"), "new");
  child.terminal.write("saved\n");
  await shown("modified  ~/doc\\u001b[31m.txt");
  await shown("Its window is open");
  child.terminal.write("stop\n");
  await shown("Next: rea state cap");
  expect(await child.exited).toBe(0);
  expect(screen.split("It may save only")).toHaveLength(2);
  expect(JSON.parse(readFileSync(join(home, "cap/capture.json"), "utf8")).normalized_result.session.end_reason).toBe(
    "stop",
  );
});

test("no capture starts while the application is on the screen", async () => {
  await using _open = await strangerWindow("Demo-App");
  await using capture = captureScript(desktop, "touch launched");
  const { exitCode, json } = await capture.finished();
  expect([exitCode, json.error.code]).toEqual([2, "application_already_open"]);
  expect([existsSync(capture.output), existsSync(join(capture.home, "launched")), capture.leftovers()]).toEqual([
    false,
    false,
    [],
  ]);
});

test("a ~ that the shell left alone is the home, and a path that does not exist is named before the launch", async () => {
  const home = scratchFolder({ "Notes/a": "a", "Private/key": "k" });
  const words = ["--state-path=~/Notes", "--exclude=~/Private", "--argument=~/new.txt", "--exclude", "*.mp4"];
  await using capture = captureScript(desktop, "echo more >> Private/key", { home, words });
  const { message } = await capture.event("inventory");
  expect(message.match(/\S+(?= does not exist)/g)).toEqual([`${home}/new.txt`, `${home}/*.mp4`]);
  const { state } = (await capture.finished()).result;
  expect(state.baseline.files.map(({ path }) => path)).toEqual([`${home}/Notes/a`]);
  expect(state.checkpoints.flatMap(({ changes }) => changes)).toEqual([]);
});

test("settings that were saved behind a link into a folder of dotfiles are named", async () => {
  const home = scratchFolder({ ".dotfiles/settings": "a", ".config/demo-app/other": "b" });
  symlinkSync("../../.dotfiles/settings", `${home}/.config/demo-app/settings`);
  await using capture = captureScript(desktop, "echo b > .config/demo-app/settings", { home });
  expect((await capture.finished()).limitations).toContain(`does not follow: ${home}/.config/demo-app/settings.`);
});
