import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { DpkgPackage } from "../../src/capture-format/application";
import { sha256 } from "../../src/core/sha256";
import { describeSystem } from "../../src/inventory/system";
import { NOBLE_SOURCE, samplePackage } from "../support/application";
import { ARCHITECTURE, buildDeb, createKeys, mustRun, put, serveRepositories } from "../support/apt-root";
import { startTestDesktop, until } from "../support/desktop";
import { exported, taskFile } from "../support/exported";
import { BASE_IMAGE, CONFINED, harborHost, LIMITS } from "../support/harbor";
import { startCapture } from "../support/live-capture";
import { FIXTURES, REA, rea, run } from "../support/rea";
import { recordedLog } from "../support/recipe-environment";
import { scratchFolder } from "../support/scratch";

const RECIPE = join(FIXTURES, "recipes/mousepad");

const { privileged, buildah, createBaseImage, trial } = harborHost();

async function captureMousepad() {
  const home = scratchFolder({ "Documents/meeting.txt": readFileSync(join(RECIPE, "home/Documents/meeting.txt")) });
  const document = join(home, "Documents/meeting.txt");
  await using desktop = await startTestDesktop({ home });
  await using capture = startCapture(["--desktop-entry", "org.xfce.mousepad", "--argument", document], desktop);
  await mustRun(["xdotool", "windowactivate", "--sync", (await capture.event("window_open")).id], desktop);
  await mustRun([REA, "computer", "replay", recordedLog("mousepad")], desktop);
  await until("the save", () => readFileSync(document, "utf8").includes("Maple"));
  expect((await capture.stop()).exitCode).toBe(0);
  return capture.output;
}

let capture = "";
let bundle = "";
const exportMousepad = async (task: object, ...words: string[]) => {
  const check = { kind: "lines_present", file: "Documents/meeting.txt", lines: ["Room: Maple"] };
  const file = taskFile({ name: "room", prompt: "Change the room.", checks: [check], ...task });
  const done = await exported(capture, [
    "--target",
    "harbor",
    "--base-image",
    BASE_IMAGE,
    "--task",
    file,
    "--solution",
    recordedLog("mousepad"),
    ...words,
  ]);
  expect(done.error).toBeUndefined();
  return done.bundle;
};

beforeAll(async () => {
  [capture] = await Promise.all([captureMousepad(), createBaseImage()]);
  bundle = await exportMousepad({});
});

describe("Mousepad's task under Harbor", () => {
  test("doing nothing scores 0", async () => {
    expect((await trial(bundle, "nop")).outcome).toEqual({ reward: 0 });
  });

  test("the solution scores 1, in one reward file", async () => {
    const { outcome, folder } = await trial(bundle, "oracle");
    expect(outcome).toEqual({ reward: 1 });
    expect(readdirSync(join(folder, "verifier")).filter((name) => name.startsWith("reward"))).toEqual(["reward.txt"]);
  });

  test("an MCP client can do it, the agent's shell is denied the document, and a restart keeps the work", async () => {
    const { outcome, json, folder } = await trial(bundle, "agents:Visitor");
    expect(outcome).toEqual({ reward: 1 });
    const episode = join(folder, "verifier/episode");
    expect(json("verifier/episode/episode.json").grade.verdict).toBe("pass");
    const [, firstCall] = json("verifier/episode/trajectory.json").steps;
    expect(existsSync(join(episode, firstCall.observation.results[0].content.at(-1).source.path))).toBe(true);
    expect((await rea(["check", bundle, "--episode", episode])).exitCode).toBe(0);
    const denied = { output: expect.stringContaining("Permission denied") };
    expect(json("agent/found.json")).toMatchObject({
      errors: [],
      user: { output: "agent" },
      owner: { output: "user" },
      read: denied,
      write: denied,
      seed: denied,
      solve: { status: 2, output: expect.stringContaining("no_solution") },
      grade: { status: 2, output: expect.stringContaining("not_in_container") },
      checks: { output: "" },
      restart: { status: 0 },
      again: { status: 0, output: "1" },
    });
  });

  test("a reward that the agent wrote counts for nothing", async () => {
    expect((await trial(bundle, "agents:Forger")).outcome).toEqual({ reward: 0 });
  });

  test("a lost desktop gives no reward", async () => {
    const { outcome, folder } = await trial(bundle, "agents:Outage");
    expect(outcome).toStartWith("RewardFileNotFoundError");
    expect(existsSync(join(folder, "verifier/grade.json"))).toBe(true);
  });

  test("an application that cannot start fails the health check, and the artifacts say why", async () => {
    const broken = await exportMousepad({});
    const manifest = join(broken, "tasks/room/environment/bundle/rea.json");
    const { plan, ...rest } = JSON.parse(readFileSync(manifest, "utf8"));
    const launch = { ...plan.launch, command: ["sh", "-c", "echo no licence >&2; exit 3"] };
    put(manifest, JSON.stringify({ ...rest, plan: { ...plan, launch } }));
    const { outcome, folder } = await trial(broken, "nop");
    expect(outcome).toStartWith("HealthcheckError");
    expect(await mustRun(["grep", "-rh", "no licence", join(folder, "artifacts")])).toContain("no licence");
  });

  test("a shared image serves the screen alone, for a task that reads dconf once the application has quit", async () => {
    const pointer = "/groups/org~1xfce~1mousepad~1preferences~1view/show-line-numbers";
    const checks = [
      { kind: "value_equals", file: ".config/dconf/user", pointer, value: "true" },
      { kind: "lines_present", file: "Documents/meeting.txt", lines: ["Room: Maple"] },
    ];
    const shared = await exportMousepad(
      { checks, read_after: "quit" },
      ...["--image", "localhost/shared", "--tools", "screen", "--screen", "1024x768"],
    );
    await buildah(
      "build",
      ...CONFINED,
      ...LIMITS,
      "--layers",
      "--pull-never",
      "-t",
      "localhost/shared",
      join(shared, "image"),
    );
    const { outcome, json } = await trial(shared, "oracle");
    expect(outcome).toEqual({ reward: 1 });
    expect(json("verifier/grade.json").quit).toBe("close");

    const pixels = await trial(shared, "agents:Pixels");
    expect(pixels.outcome).toEqual({ reward: 1 });
    expect(pixels.json("agent/found.json")).toEqual({
      tools: ["computer", "finish"],
      instruction: expect.stringContaining("1024x768"),
      errors: [],
      size: [1024, 768],
    });
  });
});

describe("the image's install.sh", () => {
  let keys: Awaited<ReturnType<typeof createKeys>>;
  let server: ReturnType<typeof serveRepositories>;
  let deb = "";

  beforeAll(async () => {
    keys = await createKeys("vendor");
    server = serveRepositories(keys);
    deb = await buildDeb("notes", [], { Depends: "hello" });
    await server.publish("apt", {
      suite: "stable",
      release: { Suite: "stable" },
      debs: { main: [deb] },
      signedBy: ["vendor"],
    });
    put(join(server.folder, "notes.deb"), readFileSync(deb));
  });
  afterAll(() => Promise.all([keys.stop(), server.stop()]));

  /** Runs it where the desktop's packages are installed already, and asks dpkg for the application. */
  async function install(found: Partial<DpkgPackage>, content: Buffer[], ...words: string[]) {
    const file = taskFile({ name: "add", prompt: "Add.", checks: [{ kind: "file_present", file: ".config/notes/a" }] });
    const application = { package: samplePackage(found), system: describeSystem() };
    const spec = { application, content, checkpoints: { stop: { ".config/notes/a": "a" } } };
    const done = await exported(spec, ["--target", "harbor", "--task", file, ...words]);
    await buildah(
      "build",
      ...CONFINED,
      ...LIMITS,
      "--layers",
      "--pull-never",
      "-t",
      "localhost/desktop",
      join(bundle, "tasks/room/environment"),
    );
    const container = await buildah("from", "--pull-never", ...LIMITS, "localhost/desktop");
    await buildah("copy", "--quiet", container, join(done.bundle, "tasks/add/environment/install"), "/tmp/install");
    const script = "sh /tmp/install/install.sh >&2 && dpkg-query --show notes";
    return run(privileged("buildah", "run", ...CONFINED, container, "--", "sh", "-c", script));
  }

  test("installs from a vendor's repository with its key", async () => {
    const key = readFileSync(await keys.write(join(scratchFolder(), "key.asc"), "vendor"));
    const signing_key = { sha256: sha256(key), fingerprint: "", armored: true };
    const source = {
      ...NOBLE_SOURCE,
      uri: server.uri("apt"),
      suite: "stable",
      component: "main",
      origin: null,
      release: "stable",
      signing_key,
    };
    expect(await install({ sources: [source] }, [key])).toMatchObject({ exitCode: 0, stdout: "notes\t1.0\n" });
  });

  test("installs a downloaded .deb file, and only the captured one", async () => {
    const withDigest = (digest: string) => {
      const package_file = {
        name: "notes.deb",
        sha256: digest,
        size: 1,
        architecture: ARCHITECTURE,
        depends: ["hello"],
      };
      return install({ sources: [], package_file }, [], "--package-url", server.uri("notes.deb"));
    };
    expect(await withDigest(sha256(readFileSync(deb)))).toMatchObject({ exitCode: 0, stdout: "notes\t1.0\n" });
    expect(await withDigest(sha256("another"))).toMatchObject({
      stdout: "",
      stderr: expect.stringContaining("did NOT match"),
    });
  });
});

test("rea build --target harbor proves the task and ships the recipe's script", async () => {
  const files = ["recipe.json", "solve.sh", "home/Documents/meeting.txt"];
  const recipe = scratchFolder(Object.fromEntries(files.map((path) => [path, readFileSync(join(RECIPE, path))])));
  const output = join(scratchFolder(), "built");
  const words = ["--output", output, "--target", "harbor", "--image", "localhost/built"];
  expect((await rea(["build", recipe, RECIPE, ...words])).json.error.code).toBe("harbor_option");
  expect((await rea(["build", recipe, ...words])).exitCode).toBe(0);
  const [task] = readdirSync(join(output, "bundle/tasks"));
  const shipped = readFileSync(join(output, "bundle/tasks", task, "solution/demonstration.sh"));
  expect(shipped).toEqual(readFileSync(join(RECIPE, "solve.sh")));
  expect(existsSync(join(output, "bundle/image/Dockerfile"))).toBe(true);
});
