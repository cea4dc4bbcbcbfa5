import { describe, expect, test } from "bun:test";
import { existsSync, readFileSync, renameSync, rmSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { startTestDesktop, until } from "../support/desktop";
import { leftoversIn, MAPLE_TASK, plainBundle, startRea, typing } from "../support/private-desktop";
import { OBEYING_MODES, REA, rea, run } from "../support/rea";
import { scratchFolder } from "../support/scratch";

async function runBundle(words: string[], options = {}) {
  const temporary = scratchFolder();
  const result = await rea(["run", ...words], { ...options, env: { TMPDIR: temporary, ...options.env } });
  const screenshot = result.json.error?.details?.screenshot;
  const png = screenshot && readFileSync(screenshot);
  if (screenshot) rmSync(screenshot);
  expect(leftoversIn(temporary)).toEqual([]);
  return { ...result, png };
}

describe("grading", () => {
  test("the command runs in the caller's folder, with rea on its PATH, and its work is graded", async () => {
    const cwd = scratchFolder();
    const script = `echo "$REA_PROMPT" > prompt; rea --version; ${typing("Maple")}`;
    const { exitCode, json, stderr } = await runBundle([plainBundle(), "--", "sh", "-c", script], { cwd });
    expect(json).toMatchObject({ task: "maple", verdict: "pass", quit: null, files_settled: true, limitations: [] });
    expect(exitCode).toBe(0);
    expect(readFileSync(join(cwd, "prompt"), "utf8")).toBe(`${MAPLE_TASK.prompt}\n`);
    expect(stderr).toMatch(/^\d+\.\d+\.\d+$/m);
  });

  test("doing nothing fails", async () => {
    const { exitCode, json } = await runBundle([plainBundle(), "--", "true"]);
    expect([exitCode, json.verdict]).toEqual([1, "fail"]);
  });

  test("making the files unreadable is no way out of a fail, and a link leads the grader to no other file", async () => {
    const cwd = scratchFolder({ outside: "" });
    const script = `chmod 0 outside; ln -s "$PWD/outside" "$REA_DESKTOP_HOME"; cd "$REA_DESKTOP_HOME"; chmod 0 note.txt .`;
    const words = ["run", plainBundle(), "--keep-home", "kept", "--", "sh", "-c", script];
    expect((await run([...OBEYING_MODES, REA, ...words], { cwd })).json.verdict).toBe("fail");
    expect(readFileSync(join(cwd, "kept/note.txt"), "utf8")).toBe("Birch\n");
    expect(statSync(join(cwd, "outside")).mode & 0o777).toBe(0);
  });

  test("a command that crashes is no verdict", async () => {
    const { exitCode, json } = await runBundle([plainBundle(), "--", "sh", "-c", `${typing("Maple")}; exit 7`]);
    expect([exitCode, json.error.code]).toEqual([4, "command_failed"]);
  });

  const onExit = { ...MAPLE_TASK, read_after: "quit", checks: [{ kind: "file_present", file: "goodbye" }] };
  test.each([
    ["close", "mousepad note.txt; touch goodbye", "pass"],
    ["sigterm", "trap 'touch goodbye; exit' TERM; mousepad note.txt; sleep 600 & wait", "pass"],
    ["sigkill", "mousepad note.txt; trap '' TERM; sleep 600; touch goodbye", "fail"],
  ])("read_after quit ends an application by %s", async (quit, script, verdict) => {
    const { json } = await runBundle([plainBundle({ command: ["sh", "-c", script], task: onExit }), "--", "true"]);
    expect(json).toMatchObject({ quit, verdict });
  });
});

test("a menu that was left open does not keep the application from quitting", async () => {
  const bundle = plainBundle({ task: { ...MAPLE_TASK, read_after: "quit" } });
  const { json } = await runBundle([bundle, "--", "xdotool", "key", "alt+v"]);
  expect(json.quit).toBe("close");
});

test("a save that comes late is waited for", async () => {
  const late = "(until [ -e go ]; do sleep 0.1; done; sleep 1.5; echo Maple >> note.txt) & exec mousepad note.txt";
  const words = ["--settle", "4", "--", "sh", "-c", 'touch "$REA_DESKTOP_HOME/go"'];
  expect((await runBundle([plainBundle({ command: ["sh", "-c", late] }), ...words])).json.verdict).toBe("pass");
});

describe("a setting that its daemon writes five seconds late", () => {
  const file = ".config/xfce4/xfconf/xfce-perchannel-xml/rooms.xml";
  const set = "xfconf-query --channel rooms --property /room --create --type string --set Maple".split(" ");
  test.each(["settle", "quit"])("counts with read_after %s", async (read_after) => {
    const task = { ...MAPLE_TASK, read_after, checks: [{ kind: "file_present", file }] };
    expect((await runBundle([plainBundle({ task }), "--", ...set])).json.verdict).toBe("pass");
  });
});

describe("isolation", () => {
  test.each(["", "built"])("an exposed folder does not show the answers that are kept in ./%s", async (build) => {
    const real = scratchFolder({
      "tool.txt": "Maple",
      [join(build, "task.json")]: "Maple",
      [join(build, "runs/a")]: "Maple",
    });
    const exposed = join(scratchFolder(), "link");
    symlinkSync(real, exposed);
    const command = ["sh", "-c", `grep -rls Maple ${exposed}/ > seen.txt; exec mousepad note.txt`];
    renameSync(plainBundle({ command }), join(real, build, "bundle"));
    const kept = join(scratchFolder(), "home");
    await runBundle([join(real, build, "bundle"), "--keep-home", kept, "--expose", exposed, "--", "true"]);
    expect(readFileSync(join(kept, "seen.txt"), "utf8")).toBe(`${exposed}/tool.txt\n`);
  });

  test("recipes stay hidden below a folder whose name is not UTF-8", async () => {
    const exposed = scratchFolder({
      "old/tool.txt": "Maple",
      "old/edit/recipe.json": "{}",
      "old/edit/solve.sh": "Maple",
      "old/question/recipe.json": '{"answer": "Maple"}',
    });
    renameSync(join(exposed, "old"), Buffer.concat([Buffer.from(exposed), Buffer.from("/café", "latin1")]));
    const command = ["sh", "-c", `cd ${exposed}/caf*; grep -rls Maple . > ~/seen.txt; cd; exec mousepad note.txt`];
    const kept = join(scratchFolder(), "home");
    await runBundle([plainBundle({ command }), "--keep-home", kept, "--expose", exposed, "--", "true"]);
    expect(readFileSync(join(kept, "seen.txt"), "utf8")).toBe("./tool.txt\n");
  });

  test("the desktop sees none of the caller's files, variables, processes or network", async () => {
    const home = scratchFolder({ "diary.txt": "private" });
    const exposed = scratchFolder({ "shared.txt": "shared" });
    using server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response("reached") });
    const probe = `{
      echo "identity $(id -un) $(cat /proc/sys/kernel/hostname) $HOME $(pwd)"
      echo "variable $DIARY_KEY"
      echo "diary $(cat ${home}/diary.txt)"
      echo "manifests $(find /tmp /home /run /var -name rea.json)"
      echo "shadow $(ls /etc/shadow /root)"
      echo "test runners $(grep -l 'rea-linu[x]' /proc/[0-9]*/cmdline)"
      echo "network $(echo > /dev/tcp/127.0.0.1/${server.port} && echo reached)"
      echo "writable $(for folder in / /usr /etc ${exposed}; do [ -w $folder ] && echo $folder; done)"
      echo "exposed $(cat ${exposed}/shared.txt)"
    } > seen.txt; exec mousepad note.txt`;
    const kept = join(scratchFolder(), "home");
    const words = [plainBundle({ command: ["bash", "-c", probe] }), "--keep-home", kept, "--expose", exposed];
    await runBundle([...words, "--", "true"], { env: { HOME: home, DIARY_KEY: "private" } });
    expect(readFileSync(join(kept, "seen.txt"), "utf8").replace(/ +$/gm, "").split("\n")).toEqual([
      "identity user computer /home/user /home/user",
      ...["variable", "diary", "manifests", "shadow", "test runners", "network", "writable"],
      "exposed shared",
      "",
    ]);
  });

  test.each([[[]], [["--no-isolation"]]])("only the cookie opens it, and SIGKILL leaves nothing %j", async (flags) => {
    const bundle = plainBundle({ command: ["sh", "-c", "setsid sleep 600 & exec mousepad note.txt"] });
    await using running = startRea(["run", bundle, ...flags, "--", "sleep", "600"]);
    const { environment } = await running.event("ready");
    const look = (env) => run(["xprop", "-root", "_NET_CLIENT_LIST"], { env });
    expect((await look(environment)).exitCode).toBe(0);
    expect((await look({ DISPLAY: environment.DISPLAY })).stderr).toContain("Authorization required");
    expect(statSync(dirname(dirname(environment.XAUTHORITY))).mode & 0o077).toBe(0);
    const bus = "dbus-send --session --print-reply --dest=org.a11y.Bus /org/a11y/bus org.a11y.Bus.GetAddress";
    expect((await run(bus.split(" "), { env: environment })).stdout).toContain(running.temporary);

    running.child.kill("SIGKILL");
    await until("the desktop to be cleared away", () => leftoversIn(running.temporary).length === 0);
    const socket = `/tmp/.X11-unix/X${environment.DISPLAY.slice(1)}`;
    expect(existsSync(socket) || readFileSync("/proc/net/unix", "utf8").includes(socket)).toBe(false);
  });

  test("an interruption exits 130 and leaves nothing", async () => {
    await using running = startRea(["run", plainBundle(), "--", "sleep", "600"]);
    await running.event("ready");
    running.child.kill("SIGINT");
    expect(await running.child.exited).toBe(130);
    expect(leftoversIn(running.temporary)).toEqual([]);
  });

  test("where user namespaces are denied it refuses, unless --no-isolation is given", async () => {
    const denying = ["bwrap", "--unshare-user", "--disable-userns", "--cap-drop", "ALL", "--dev-bind", "/", "/", REA];
    const refused = await run([...denying, "run", plainBundle(), "--", "true"]);
    expect([refused.exitCode, refused.json.error.code]).toEqual([2, "isolation_unavailable"]);
    expect(refused.json.error.remediation).toContain("--no-isolation");
    const { json } = await run([...denying, "run", plainBundle(), "--no-isolation", "--", "sh", "-c", typing("Maple")]);
    expect(json.verdict).toBe("pass");
    expect(json.limitations[0]).toContain("not isolated");
  });

  test("--show opens it as a window, and Enter ends a person's turn", async () => {
    await using outer = await startTestDesktop();
    await using running = startRea(["run", plainBundle(), "--show"], { DISPLAY: outer.env.DISPLAY });
    const { environment } = await running.event("ready");
    expect((await run(["xdotool", "search", "--name", "rea private desktop"], { env: outer.env })).exitCode).toBe(0);
    const resolution = "xdpyinfo | grep -q '100x100 dots per inch'";
    expect((await run(["sh", "-c", resolution], { env: environment })).exitCode).toBe(0);
    await run(["sh", "-c", typing("Maple")], { env: environment });
    running.child.stdin.write("\n");
    running.child.stdin.flush();
    expect((await running.nextLine()).verdict).toBe("pass");
    expect(await running.child.exited).toBe(0);
    expect(leftoversIn(running.temporary)).toEqual([]);
  });
});

describe("a faulty application", () => {
  const signalled = (signal: string) =>
    `echo last words >&2; mousepad note.txt & until [ -e go ]; do sleep 0.1; done; kill -${signal} $!; touch went; wait $!`;
  const trigger = ["--", "sh", "-c", 'cd "$REA_DESKTOP_HOME"; touch go; until [ -e went ]; do sleep 0.1; done'];
  test.each([
    ["application_exited", "echo last words >&2; exit 3", ["--", "true"]],
    ["no_window", "echo last words >&2; sleep 600", ["--ready-timeout", "2", "--", "true"]],
    ["application_crashed", signalled("SEGV"), trigger],
    ["application_hung", signalled("STOP"), ["--ready-timeout", "10", ...trigger]],
  ])("%s comes with a screenshot and stderr", async (code, script, words) => {
    const { exitCode, json, png } = await runBundle([plainBundle({ command: ["bash", "-c", script] }), ...words]);
    expect([exitCode, json.error.code]).toEqual([4, code]);
    expect(json.error.message).toContain("last words");
    expect(await new Bun.Image(png).metadata()).toMatchObject({ width: 1280, height: 800 });
  });
});

test.each([
  [
    "package_missing",
    () => [plainBundle({ apt: ["mousepad", "rea-absent"] }), "--", "true"],
    "apt-get install rea-absent",
  ],
  ["not_a_bundle", () => [scratchFolder(), "--", "true"], "rea export"],
  ["not_a_bundle", () => [scratchFolder({ "bundle/rea.json": "{}" }), "--", "true"], "/bundle?"],
  ["task_not_found", () => [plainBundle(), "--task", "mapel", "--", "true"], "--task maple"],
  ["command_not_found", () => [plainBundle(), "--", "./absent.sh"], "path"],
  ["no_display", () => [plainBundle(), "--show"], "--show"],
  ["expose_invalid", () => [plainBundle(), "--expose", "/"], "own folder"],
  ["output_invalid", () => [plainBundle(), "--result", `${REA}/result.json`, "--", "true"], "may write"],
  ["usage", () => [plainBundle(), "--ready-timeout", "soon"], "--help"],
])("refuses with %s", async (code, words, remedy) => {
  const { exitCode, json } = await runBundle(words());
  expect([exitCode, json.error.code]).toEqual([2, code]);
  expect(json.error.remediation).toContain(remedy);
});
