import { expect, test } from "bun:test";
import { join } from "node:path";
import { explainDenial } from "../../src/doctor/isolation-probes";
import { startTestDesktop } from "../support/desktop";
import { REA, rea, run } from "../support/rea";
import { scratchFolder } from "../support/scratch";

const byKey = (list, key) => Object.fromEntries(list.map((each) => [each[key], each]));
const summarize = ({ json, exitCode }) => ({
  exitCode,
  install: json.install,
  findings: byKey(json.findings, "id"),
  commands: byKey(json.commands, "command"),
});
const doctor = async (words, env) => summarize(await rea(["doctor", ...words], { env }));

test("on a whole desktop, every command is ready", async () => {
  await using desktop = await startTestDesktop();
  const { findings, commands, install } = await doctor([], desktop.env);
  expect(Object.values(findings).filter(({ status }) => status !== "ok")).toEqual([]);
  expect(findings.display.detail).toContain("1280×800");
  expect(new Set(Object.values(commands).map(({ status }) => status))).toEqual(new Set(["ready"]));
  expect(install).toBeNull();

  const wayland = await doctor([], { ...desktop.env, WAYLAND_DISPLAY: "wayland-0" });
  expect(wayland.commands).toMatchObject({ capture: { status: "ready" }, computer: { status: "limited" } });
  const headless = await doctor([], { ...desktop.env, DISPLAY: "", XDG_SESSION_TYPE: "wayland" });
  expect(headless.commands).toMatchObject({ capture: { status: "blocked" }, computer: { status: "limited" } });
});

test("without a display, capture is blocked and build is not", async () => {
  const all = await doctor([], {});
  expect(all).toMatchObject({
    exitCode: 0,
    findings: {
      display: { status: "gap" },
      window_manager: { status: "unknown" },
      accessibility_bus: { status: "gap" },
    },
    commands: { capture: { status: "blocked" }, computer: { status: "blocked" }, build: { status: "ready" } },
  });
  expect((await doctor(["build", "capture"], {})).exitCode).toBe(1);
  const build = await doctor(["build"], {});
  expect([build.exitCode, build.findings.display]).toEqual([0, undefined]);
});

test("a display without a window manager serves the driver but not capture", async () => {
  await using desktop = await startTestDesktop({ windowManager: false });
  const { commands } = await doctor([], desktop.env);
  expect(commands.capture).toMatchObject({ status: "blocked", lacks: ["window_manager"] });
  expect(commands.computer.status).toBe("ready");
});

test("missing programs add up to one install command", async () => {
  const { install, commands } = await doctor([], { PATH: "/nonexistent" });
  expect(install).toBe("sudo apt-get install x11-utils dconf-cli python3");
  expect([commands.build.status, commands.view.status]).toEqual(["blocked", "limited"]);
  const { stdout } = await rea(["doctor", "--format", "text"], { env: { REA_XPROP_COMMAND: "/no/\x1b[2Jxprop" } });
  expect(stdout).toMatch(/gap +xprop +REA_XPROP_COMMAND names \/no\/\\u001b.*\n +\$ unset REA_XPROP_COMMAND/);
});

test("where user namespaces really are denied, the private desktop's commands are blocked", async () => {
  const denying = "bwrap --unshare-user --disable-userns --uid 1000 --dev-bind / /".split(" ");
  const { findings, commands } = summarize(await run([...denying, REA, "doctor"]));
  expect(findings.user_namespaces).toMatchObject({ status: "gap", detail: expect.stringContaining("bwrap:") });
  for (const name of ["run", "witness", "build"]) expect(commands[name].lacks).toEqual(["user_namespaces"]);
});

test("without AT-SPI a recording is refused, since it would hold passwords, and a run is limited", async () => {
  await using desktop = await startTestDesktop();
  const lacking = [..."bwrap --dev-bind / / --tmpfs /usr/share/dbus-1/services".split(" "), REA];
  const { install, commands } = summarize(await run([...lacking, "doctor", "record", "run"], desktop));
  expect(install).toBe("sudo apt-get install at-spi2-core");
  expect([commands.record.lacks, commands.run.limits]).toEqual([
    expect.arrayContaining(["at_spi"]),
    ["the driver finds no elements"],
  ]);
  const words = [
    "--desktop-entry",
    "org.xfce.mousepad",
    "--prompt",
    "Do it.",
    "--output",
    join(scratchFolder(), "out"),
  ];
  const { error } = (await run([...lacking, "record", ...words], desktop)).json;
  expect([error.code, error.remediation]).toEqual(["package_missing", `Run: ${install}`]);
});

test.each([
  [{ "kernel.apparmor_restrict_unprivileged_userns": "1" }, "apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict"],
  [{ "kernel.unprivileged_userns_clone": "0" }, "kernel.unprivileged_userns_clone=1"],
  [{ "user.max_user_namespaces": "0" }, "user.max_user_namespaces=15000"],
  [{ "kernel.apparmor_restrict_unprivileged_userns": "0", "user.max_user_namespaces": "9" }, "--privileged"],
])("a denial under %j is mended by %s", (settings, fix) => {
  expect(explainDenial("bwrap: denied", (key) => settings[key]).fix).toContain(fix);
});
