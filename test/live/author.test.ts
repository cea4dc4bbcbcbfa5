import { expect, setDefaultTimeout, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { MOUSEPAD, startAuthor } from "../support/author-client";
import { startTestDesktop, until } from "../support/desktop";
import { rea } from "../support/rea";
import { scratchFolder } from "../support/scratch";

setDefaultTimeout(900_000);

const NOTES = "Documents/meeting.txt";
const START = {
  name: "room",
  application: MOUSEPAD,
  files: [{ path: NOTES, text: "Garden club\nRoom: Birch\n\n- Seed swap\n- Birch pruning\n" }],
  arguments: [NOTES],
};
const PROMPT = "In meeting.txt, change the room from Birch to Maple and save.";

function keyboard(author) {
  const quiet = { app: "mousepad", returnState: false };
  return {
    async press(...keys: string[]) {
      for (const key of keys) await author.call("pressKey", { ...quiet, key });
    },
    type: (text: string) => author.call("typeText", { ...quiet, text }),
  };
}

/** Calls `then` when a progress message first matches. */
function onMessage(pattern: RegExp, then: () => void) {
  return { onprogress: ({ message }) => pattern.test(message) && then() };
}

test("an agent gets from an empty folder to a witnessed bundle, and rea build makes the same from its recipe", async () => {
  await using author = await startAuthor();
  const { call, refused, output } = author;
  const { press, type } = keyboard(author);
  const listed = await call("listInstalledApplications", { search: "mousepad" });
  expect(listed.items.map(({ application }) => application)).toContain(MOUSEPAD);
  expect(await call("startApplication", START)).toMatchObject({ apps: ["mousepad"], window: { class: "Mousepad" } });
  expect((await call("getAppState", { app: "mousepad" })).snapshot.treeText).toContain("Room: Birch");
  expect((await refused("saveSolution", { kind: "demonstration" })).code).toBe("no_actions");

  await press("ctrl+Home", "Down", "End", "ctrl+BackSpace");
  await type("Mapl");
  await press("ctrl+s");
  await call("markCheckpoint", { name: "typo" });
  await type("e");
  await press("ctrl+s");
  const [changed] = (await call("showChanges")).files.items;
  expect(changed).toMatchObject({ path: NOTES, changes: { items: [{ before: "Room: Birch", after: "Room: Maple" }] } });
  expect((await call("viewFile", { path: NOTES, at: "typo", pointer: "/lines/1" })).value).toBe("Room: Mapl");
  expect(await call("saveSolution", { kind: "demonstration" })).toMatchObject({ solution: "solve", actions: 8 });
  expect((await refused("listApps")).code).toBe("no_desktop");

  const progress = [];
  const drafted = await call("draftTask", { prompt: PROMPT }, { onprogress: (each) => progress.push(each) });
  expect(drafted).toMatchObject({ calibrated: true, audit: { survivors: [] }, task: { edited: false } });
  expect(drafted.replayDiffers).toBeUndefined();
  expect(JSON.stringify(drafted.task.checks)).toContain("Room: Maple");
  expect(progress.map(({ message }) => message)).toEqual(expect.arrayContaining(["capture: done", "runs: done"]));
  expect(progress.map((each) => each.progress)).toEqual(progress.map((_, index) => index + 1));

  const typo = await call("saveSolution", { kind: "wrong", name: "typo", checkpoint: "typo" });
  expect(typo).toMatchObject({ solution: "wrong-typo", verdict: "fail", holds: true });
  await call("resetDesktop");
  await press("ctrl+Home", "Down", "shift+End");
  await type("Room: Maple");
  await press("ctrl+s");
  expect(await call("saveSolution", { kind: "right" })).toMatchObject({ solution: "other-way-1", verdict: "pass" });

  // A task that is too lax is shown up by the audit and by the near miss, and the edit can be taken back.
  const checks = drafted.task.checks.items;
  const lax = { id: "lax", kind: "line_count", file: NOTES, contains: "Mapl", equals: 1 };
  const edited = await call("editTask", { remove: checks.map(({ id }) => id), put: [lax] });
  expect(edited.verdicts[0]).toMatchObject({ solution: "wrong-typo", verdict: "pass", holds: false });
  expect((await call("auditTask")).audit.survivors.map(({ kind }) => kind)).toContain("delete_content");
  expect((await refused("editTask", { put: [{ kind: "lines_presnt" }] })).message).toContain("lines_present");
  expect((await refused("draftTask", { prompt: PROMPT })).code).toBe("task_edited");
  await call("editTask", { name: "maple", remove: ["lax"], put: checks });
  expect(await call("readTask")).toMatchObject({ name: "maple", edited: true, checks: { items: checks } });

  const harbor = await call("exportBundle", { target: "harbor" });
  expect(readdirSync(harbor.bundle, { recursive: true }).join(" ")).toMatch(/task\.toml/);
  const { bundle } = await call("exportBundle");
  const witnessed = await call("witnessBundle");
  expect(witnessed).toMatchObject({ outcome: "proven", notHeld: [], bundle, target: "agentenv" });
  expect(witnessed.held).toEqual(["seed", "open-and-close", "solution", "other-way-1", "wrong-typo", "reset"]);
  const saved = await call("saveRecipe");
  expect(saved.witnessed).toBe("proven");
  const files = ["home", "other-way-1.jsonl", "recipe.json", "solve.jsonl", "task.json", "wrong-typo.jsonl"];
  expect(readdirSync(saved.recipe).sort()).toEqual(files);
  expect([author.leftovers(), author.writtenInHome(), readdirSync(join(output, ".."))]).toEqual([[], [], ["out"]]);

  const again = join(scratchFolder(), "again");
  const rebuilt = await rea(["build", saved.recipe, "--output", again]);
  expect(rebuilt.json.normalized_result.outcome).toBe("proven");
  const shipped = (folder: string) => {
    const { plan, tasks } = JSON.parse(readFileSync(join(folder, "rea.json"), "utf8"));
    return { plan, tasks };
  };
  expect(shipped(join(again, "bundle"))).toEqual(shipped(bundle));

  // No proof outlives what it proved, and a recipe that somebody has added to is not overwritten.
  await call("deleteSolution", { solution: "wrong-typo" });
  expect((await call("getStatus")).current).toMatchObject({ witnessed: null, recipeSaved: false });
  writeFileSync(join(saved.recipe, "idle.sh"), "true\n");
  expect((await refused("saveRecipe")).code).toBe("recipe_changed");
});

test("calls run in order, and a home made in the application becomes the start", async () => {
  await using author = await startAuthor();
  const { call, refused } = author;
  const picture = Buffer.from([0, 255, 128, 10]);
  const files = [
    { path: NOTES, text: "" },
    { path: "picture.bin", base64: picture.toString("base64") },
  ];
  const quiet = { app: "mousepad", returnState: false };
  const answers = await Promise.all([
    call("startApplication", { ...START, files }),
    ...["one ", "two ", "three"].map((text) => call("typeText", { ...quiet, text })),
    call("pressKey", { ...quiet, key: "ctrl+s" }),
    call("markCheckpoint", { name: "made", quit: true }),
    call("setStartingHome", { checkpoint: "made", files: [{ path: "more.txt", text: "é" }] }),
    call("getAppState", { app: "mousepad", captureScreenshot: false }),
  ]);
  expect(answers.at(-1).snapshot.treeText).toContain("one two three");
  const home = join(author.output, "work/room/home");
  expect([readFileSync(join(home, "picture.bin")), readFileSync(join(home, "more.txt"), "utf8")]).toEqual([
    picture,
    "é",
  ]);
  expect((await call("getStatus")).current).toMatchObject({ desktop: { actions: 0 }, checkpoints: ["opened"] });

  await using second = await startAuthor(author.output);
  expect((await second.refused("resumeEnvironment", { name: "room" })).code).toBe("output_in_use");
  expect((await refused("startApplication", START)).code).toBe("name_taken");
});

test("the user's own desktop and home are out of reach", async () => {
  await using own = await startTestDesktop();
  own.spawn(["mousepad", "mine.txt"]);
  await until(
    "the user's window",
    async () => (await rea(["computer", "list-apps"], { env: own.env })).json.apps?.length,
  );
  await using author = await startAuthor(undefined, {
    DISPLAY: own.env.DISPLAY,
    DBUS_SESSION_BUS_ADDRESS: own.env.DBUS_SESSION_BUS_ADDRESS,
  });
  expect((await author.refused("listApps")).code).toBe("no_desktop");
  const secret = join(author.home, "secret.txt");
  await author.call("startApplication", { ...START, arguments: [secret] });
  const { snapshot } = await author.call("getAppState", { app: "mousepad", captureScreenshot: false });
  expect(snapshot.window.title).toContain("secret.txt");
  expect(snapshot.treeText).not.toContain("the user's own");
  expect((await author.call("listApps")).apps).toHaveLength(1);
  expect((await author.call("listWindows", { app: "mousepad" })).windows).toHaveLength(1);
});

test("an application that does not start is shown, and leaves its name free", async () => {
  await using author = await startAuthor();
  const { structuredContent, content } = await author.request("startApplication", { ...START, arguments: ["--bad"] });
  expect(structuredContent.error).toMatchObject({
    code: "application_exited",
    message: expect.stringContaining("--bad"),
  });
  expect(content[1].type).toBe("image");
  expect([(await author.call("getStatus")).environments, author.leftovers()]).toEqual([[], []]);
});

test("cancellation and a lost client leave nothing running, and the work can be resumed", async () => {
  await using author = await startAuthor();
  const { call, output } = author;
  const cancelled = async (name: string, input: object) => {
    const cancel = new AbortController();
    const answer = call(name, input, { signal: cancel.signal });
    await until("a desktop", () => author.leftovers().length > 3);
    cancel.abort();
    await expect(answer).rejects.toThrow();
    const status = await call("getStatus");
    expect(author.leftovers()).toEqual([]);
    return status;
  };
  expect((await cancelled("startApplication", START)).environments).toEqual([]);

  await call("startApplication", START);
  await keyboard(author).type("Maple");
  await keyboard(author).press("ctrl+s");
  await call("saveSolution", { kind: "demonstration" });
  expect((await cancelled("draftTask", { prompt: PROMPT })).current).toMatchObject({ task: null });

  // Only the input ends here: the official client's close() would also signal the server.
  await call("resetDesktop");
  const { promise: capturing, resolve } = Promise.withResolvers<void>();
  const lost = call("draftTask", { prompt: PROMPT }, onMessage(/Capturing/, resolve));
  await capturing;
  author.client.transport._process.stdin.end();
  await expect(lost).rejects.toThrow();
  expect([existsSync(`/proc/${author.pid}/cwd`), author.leftovers()]).toEqual([false, []]);

  await using next = await startAuthor(output);
  const resumed = await next.call("resumeEnvironment", { name: "room" });
  expect(resumed.current).toMatchObject({ solutions: ["solve"], desktop: null });
  await next.call("resetDesktop");
  process.kill(Number(next.pid), "SIGKILL");
  await until("the desktop to end", () => next.leftovers().length === 0);
});

test("a slip costs one step even after it was saved, and a freed choice stays in the recipe", async () => {
  await using author = await startAuthor();
  const { call, refused } = author;
  const { press, type } = keyboard(author);
  const third = async () => (await call("viewFile", { path: NOTES, pointer: "/lines/2" })).value;
  await call("startApplication", START);
  expect((await refused("undoActions")).code).toBe("too_few_actions");
  await press("ctrl+Home", "Down", "End", "Return");
  await type("Time: 6");
  await press("ctrl+s");
  expect(await third()).toBe("Time: 6");

  const undone = [{ input: { text: "Time: 6" } }, { input: { key: "ctrl+s" } }];
  expect(await call("undoActions", { count: 2 })).toMatchObject({ actions: 4, undone });
  expect(await third()).toBe("");
  await type("Time: 7");
  await press("ctrl+s");

  // When the rest does not play, the desktop and its log stay.
  const log = join(author.output, "work/room/actions.jsonl");
  const whole = readFileSync(log, "utf8");
  const astray = { format_version: 2, operation: "pressKey", input: { app: "mousepad", key: "a" }, pauseMs: 0 };
  writeFileSync(log, `${JSON.stringify({ ...astray, window: { title: "Absent", dialog: true } })}\n${whole}`);
  expect((await refused("undoActions")).code).toBe("undo_failed");
  expect([await third(), readFileSync(log, "utf8").endsWith(whole)]).toEqual(["Time: 7", true]);
  writeFileSync(log, whole);
  expect(await call("saveSolution", { kind: "demonstration" })).toMatchObject({ actions: 6 });

  await call("resetDesktop");
  await type("Time: 7\n");
  await press("ctrl+s");
  await call("saveSolution", { kind: "right", name: "top" });
  const verdictIn = ({ verdicts }) => verdicts.find(({ solution }) => solution === "other-way-top").verdict;
  const prompt = 'Add the line "Time: 7" to meeting.txt, and save.';
  expect(verdictIn(await call("draftTask", { prompt }))).toBe("fail");
  const position = (await call("listChoices")).choices.items.find(({ kind }) => kind === "position");
  expect(position).toMatchObject({ held: true, statement: expect.stringContaining("Room: Birch") });
  expect((await refused("setChoices", { free: ["absent"] })).remediation).toContain("listChoices");
  const progress = [];
  const freed = await call(
    "setChoices",
    { free: [position.id] },
    { onprogress: ({ message }) => progress.push(message) },
  );
  expect([verdictIn(freed), progress.filter((message) => message.startsWith("Playing"))]).toEqual(["pass", []]);

  // A choice that the draft no longer has goes, and the others stay.
  const definition = join(author.output, "work/room/recipe.json");
  writeFileSync(definition, readFileSync(definition, "utf8").replace('"choices": {', '"choices": {"gone": "free",'));
  expect((await call("draftTask", { prompt })).choicesGone).toEqual(["gone"]);
  const saved = JSON.parse(readFileSync(join((await call("saveRecipe")).recipe, "recipe.json"), "utf8"));
  expect([saved.format_version, saved.choices]).toEqual([2, { [position.id]: "free" }]);
  expect(author.leftovers()).toEqual([]);
});
