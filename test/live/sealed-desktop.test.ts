import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { leftoversIn, MAPLE_TASK, plainBundle, startLineServer } from "../support/private-desktop";
import { FIXTURES, rea } from "../support/rea";
import { scratchFolder } from "../support/scratch";

/** `await CONDITION` waits for a shell condition, and fails the script when it never holds. */
const AWAIT = `set -e; await() { for _ in $(seq 600); do eval "$1" && return; sleep 0.05; done; echo "never: $1" >&2; exit 1; }`;

async function play(bundle, script, words = []) {
  const played = await rea(["run", bundle, "--settle", "0.1", ...words, "--", "sh", "-c", `${AWAIT}\n${script}`]);
  expect(played.json.error).toBeUndefined();
  return played.json;
}

const serve = (bundle, env, through) => startLineServer(["run", bundle, "--serve", "--settle", "0.1"], env, through);

/** Runs `script` in the desktop's home, beside Mousepad. */
const beside = (script, options = {}) =>
  plainBundle({ command: ["sh", "-c", `(${script}) & exec mousepad note.txt`], ...options });

test("no key or button of the window manager runs a program or loses the window", async () => {
  const result = await play(
    plainBundle(),
    `window=$(xdotool getactivewindow)
    [ "$(xdotool get_num_desktops)" = 1 ]
    # Where Openbox's stock settings put it, since stored scripts hold coordinates.
    xwininfo -id "$window" | grep -q 'Corners: *+320+167 '
    for way in "mousemove 5 700 click 1" "mousemove 5 700 click 3" "key alt+Tab" "key super+d"; do
      xdotool mousemove 915 158 click 1
      await 'xwininfo -id "$window" | grep -q IsUnMapped'
      xdotool $way
      await '[ "$(xdotool getactivewindow)" = "$window" ]'
    done
    xdotool key ctrl+alt+Right shift+alt+Right super+F2 super+e Print alt+Print super+d
    xdotool mousemove 5 700 click 5 click 2 click 3 mousemove 600 158 click 4
    xdotool key ctrl+End type Maple; xdotool key ctrl+s
    await 'grep -q Maple "$REA_DESKTOP_HOME/note.txt"'
    [ "$(wmctrl -l | wc -l)" = 1 ]`,
  );
  expect(result.verdict).toBe("pass");
});

test("Calc, which starts maximized, is restored to a usable size", async () => {
  // What Calc stores when it is closed without ever having had another size.
  const factory =
    "/org.openoffice.Setup/Office/Factories/org.openoffice.Setup:Factory['com.sun.star.sheet.SpreadsheetDocument']";
  const stored = `<item oor:path="${factory}"><prop oor:name="ooSetupFactoryWindowAttributes"><value>57,50,2,2;5;0,19,1280,781;</value></prop></item>`;
  const profile = ".config/libreoffice/4/user";
  const settings = readFileSync(
    join(FIXTURES, "recipes/libreoffice-calc/home", profile, "registrymodifications.xcu"),
    "utf8",
  );
  const bundle = plainBundle({
    note: settings.replace("</oor:items>", `${stored}$&`),
    command: ["sh", "-c", `install -D note.txt ${profile}/registrymodifications.xcu && exec libreoffice --calc`],
    apt: ["libreoffice-calc"],
    windowClass: "libreoffice-calc",
  });
  await play(bundle, `xdotool mousemove 1253 9 click 1; await 'wmctrl -lG | grep -q " 960  *600 .*Calc"'`);
});

// Harbor's container runs the desktop without isolation.
test.each([[[]], [["--no-isolation"]]])("a chooser or a link starts no other application, with %j", async (words) => {
  const call = (name, ...rest) => `dbus-send --session --print-reply --dest=${name} ${rest.join(" ")}`;
  const attempts = {
    "file manager": call(
      "org.freedesktop.FileManager1",
      "/org/freedesktop/FileManager1 org.freedesktop.FileManager1.ShowItems array:string:file:///usr string:",
    ),
    "gio folder": "gio open /usr",
    "gio link": "gio open http://localhost/",
    "helper service": call("org.xfce.Xfconf", "/ org.freedesktop.DBus.Peer.Ping"),
  };
  const script = [
    ...Object.entries(attempts).map(([name, command]) => `${command} >/dev/null 2>&1 && echo ${name} >>started`),
    // Qt and LibreOffice go through xdg-open, which would wait for the application that it starts.
    "xdg-open /usr; xdg-open http://localhost/",
    `/usr/bin/python3 -c 'from gi.repository import Gio; print(*sorted(a.get_executable() for a in Gio.AppInfo.get_all()))' >known`,
    "touch done",
  ].join("\n");
  expect(["thunar", "chromium", "xdg-open", "mimeopen"].filter((program) => !Bun.which(program))).toEqual([]);
  const home = join(scratchFolder(), "home");
  const wait = `await '[ -e "$REA_DESKTOP_HOME/done" ]'; [ "$(wmctrl -l | wc -l)" = 1 ]`;
  await play(beside(script), wait, [...words, "--keep-home", home]);
  expect(readFileSync(join(home, "started"), "utf8")).toBe("helper service\n");
  expect(new Set(readFileSync(join(home, "known"), "utf8").trim().split(" "))).toEqual(new Set(["mousepad"]));
});

test("the task's own file manager still answers on the bus", async () => {
  const owner = "dbus-send --session --print-reply --dest=org.xfce.Thunar / org.freedesktop.DBus.Peer.Ping";
  await play(plainBundle({ apt: ["mousepad", "thunar"] }), owner);
});

test.each([
  ["REA_DESKTOP_DISK_MB", 8, "for n in 1 2 3; do head -c 3M /dev/zero >file$n; done"],
  ["REA_DESKTOP_MEMORY_MB", 300, `python3 -c 'import time; held = b"x" * (300 << 20); time.sleep(60)'`],
  ["REA_DESKTOP_MEMORY_MB", 300, "head -c 150M /dev/zero | tee /tmp/a >/dev/shm/b"],
  ["REA_DESKTOP_PROCESSES", 150, "for _ in $(seq 150); do sleep 60 & done"],
])("passing %s=%d by `%s` kills the application and fails a solved task", async (variable, bound, hog) => {
  const bundle = beside(`until grep -q Maple note.txt; do sleep 0.05; done; ${hog}`);
  await using served = await serve(bundle, { [variable]: `${bound}` });
  expect((await served.ask("grade")).application_error).toBeUndefined();
  const quietly = { app: "mousepad", returnState: false };
  await served.ask("typeText", { ...quietly, text: "Maple\n" });
  await served.request("pressKey", { ...quietly, key: "ctrl+s" });
  // Only the watch ends the application: nothing here asks for a grade until then.
  while ((await served.ask("listApps")).apps.length > 0) await Bun.sleep(100);
  expect(await served.ask("grade")).toMatchObject({
    verdict: "fail",
    score: 0,
    checks: [{ verdict: "pass" }],
    application_error: { code: "bound_passed", remediation: expect.stringContaining(variable) },
  });
  expect((await served.ask("reset")).window.class).toBe("Mousepad");
});

test("the kernel limits a file's size and the processes, and would kill the application first", async () => {
  const home = join(scratchFolder(), "home");
  const script = "cat /proc/$$/limits /proc/$$/oom_score_adj >limits; truncate -s 5G sparse; touch done";
  await play(beside(script), `await '[ -e "$REA_DESKTOP_HOME/done" ]'`, ["--keep-home", home]);
  const limits = readFileSync(join(home, "limits"), "utf8");
  expect(limits).toMatch(
    /file size +4294967296 +4294967296 .*core file size +0 +0 .*processes +5120 +5120 .*\n1000\n$/s,
  );
  expect(readFileSync(join(home, "sparse"))).toHaveLength(0);
});

test("an episode that fills the disk and crashes gets fail, and the next reset works", async () => {
  const checks = [{ kind: "row_present", file: "note.db", table: "rooms", where: { name: "Maple" } }];
  const filling = "cat /dev/zero >filling; kill -SEGV $$";
  const script = `sqlite3 note.db 'create table rooms(name)'; until [ $(wc -c <note.txt) != 6 ]; do sleep 0.05; done; ${filling}`;
  const bundle = beside(script, { task: { ...MAPLE_TASK, checks } });
  const smallDisk = ["sh", "-c", 'mount -t tmpfs -o size=4m tmpfs "$TMPDIR" && exec "$@"', "-"];
  const through = ["unshare", process.getuid() === 0 ? "-m" : "-rm", ...smallDisk];
  await using served = await serve(bundle, {}, through);
  for (let episode = 0; episode < 2; episode++) {
    const quietly = { app: "mousepad", returnState: false };
    await served.ask("typeText", { ...quietly, text: "x" });
    await served.request("pressKey", { ...quietly, key: "ctrl+s" });
    while ((await served.ask("listApps")).apps.length > 0) await Bun.sleep(100);
    expect(await served.ask("grade")).toMatchObject({
      verdict: "fail",
      application_error: { code: "application_crashed" },
    });
    expect((await served.ask("reset")).window.class).toBe("Mousepad");
  }
});

test("the picture of a crash goes with its desktop", async () => {
  // The signal comes from inside, because a pid that the driver reports is one of the desktop's own namespace.
  await using served = await serve(beside("until grep -q Maple note.txt; do sleep 0.05; done; kill -SEGV $$"), {});
  const quietly = { app: "mousepad", returnState: false };
  await served.ask("typeText", { ...quietly, text: "Maple\n" });
  await served.request("pressKey", { ...quietly, key: "ctrl+s" });
  while ((await served.ask("listApps")).apps.length > 0) await Bun.sleep(100);
  expect(existsSync((await served.ask("grade")).application_error.details.screenshot)).toBe(true);
  served.child.stdin.end();
  await served.child.exited;
  expect(leftoversIn(served.temporary)).toEqual([]);
});
