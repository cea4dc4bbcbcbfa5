import { Database } from "bun:sqlite";
import { describe, expect, test } from "bun:test";
import { generateKeyPairSync } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { secretByContent } from "../../src/state/secrets";
import { sampleWindow } from "../support/application";
import { exported } from "../support/exported";
import { rea } from "../support/rea";
import { type CaptureSpec, recordedCapture } from "../support/recorded-capture";
import { scratchFolder } from "../support/scratch";

const PROMPT = "In meeting.txt, change the room from Birch to Maple and save.";

/** Drafts and exports. `everything` is the names and the text of all that would be shared. */
async function shipped(spec: CaptureSpec, prompt = PROMPT) {
  const capture = recordedCapture({ arguments: ["Documents/meeting.txt"], titles: ["meeting.txt - Notes"], ...spec });
  const task = join(scratchFolder(), "task.json");
  const draft = await rea(["draft", capture, "--prompt", prompt, "--output", task]);
  const bundle = await exported(capture, ["--task", task]);
  expect(bundle.error).toBeUndefined();
  const everything = [readFileSync(task), ...bundle.files, ...bundle.files.map(bundle.text)].join("\n");
  return { ...bundle, everything, draft: draft.json.normalized_result };
}

function database(sql: string): Uint8Array {
  using made = new Database();
  made.run(sql);
  return made.serialize();
}

test("a bundle tells nothing of other documents, and its task still passes on the home that lists them", async () => {
  const home = scratchFolder();
  const url = `file://${home}/Clients/quagga.txt`;
  const library = (more: string) =>
    JSON.stringify({ shelves: [{ file: url, note: "okapi" }, ...[1, 2, 3, 4].map((id) => ({ id, more }))] });
  const settings = {
    ".config/notes/notes.conf": `[editor]\nwrap=true\ntools=${url};${home}/Documents/meeting.txt;\n[${url}]\nwrap=false\n`,
    ".config/notes/shelves.json": library("a"),
    ".config/notes/titles": "quagga.txt\nmeeting.txt\n",
    ".config/notes/state.bin": `\0${url}\0okapi`,
    ".config/notes/backup/zebra/1.txt": "okapi",
    ".config/notes/zebra.txt.bak": "okapi",
    ".config/notes/quagga.txt.marks": "okapi",
    [`.config/notes/pictures/${Bun.CryptoHasher.hash("md5", url, "hex")}.png`]: "okapi",
    ".config/notes/autosave/zebra.txt": "okapi",
    ".config/notes/drafts/zebra": { content: "okapi", omitted: "too_large" },
  };
  const { everything, result, text, bundle } = await shipped({
    home,
    before: { ...settings, "Documents/meeting.txt": "Room: Birch\n" },
    checkpoints: { saved: { "Documents/meeting.txt": "Room: Maple\n" } },
    heldOpen: ["Clients/quagga.txt"],
  });
  expect(everything.match(/quagga|okapi|zebra|Clients/g)).toBeNull();
  expect([result.cleaned_files.length, result.withheld_files.length]).toEqual([3, 5]);
  expect(text("envs/notes/seed/.config/notes/notes.conf")).toBe(
    "[editor]\nwrap=true\ntools=/home/user/Documents/meeting.txt;\n",
  );

  const verdictWith = async (files: Record<string, string>) => {
    for (const [path, content] of Object.entries(files)) await Bun.write(join(home, path), String(content));
    return (await rea(["check", bundle, "--home", home])).exitCode;
  };
  expect(await verdictWith({ ...settings, "Documents/meeting.txt": "Room: Maple\n" })).toBe(0);
  expect(await verdictWith({ ".config/notes/shelves.json": library("damaged") })).toBe(1);
});

test("a folder that the prompt names may be chosen, although the seed forgot it", async () => {
  const { draft, text } = await shipped(
    {
      before: { ".config/notes/rc": "[a]\nlast=/home/ann/Reports\n", "Documents/meeting.txt": "" },
      checkpoints: { saved: { ".config/notes/rc": "[a]\nlast=/home/ann/Reports\nexport_to=/home/ann/Reports\n" } },
    },
    'Set the export folder to "Reports".',
  );
  expect(JSON.stringify(draft.task.checks)).toContain("export_to");
  expect(text("envs/notes/seed/.config/notes/rc")).toBe("[a]\n");
});

test("what only another program touched is neither required nor named, while an export of the document is", async () => {
  const others = ["Clients/Acme/meeting.txt", "Documents/Acme/meeting.txt", "Documents/zebra.txt", "Work/meeting.md"];
  const each = (content: string) => Object.fromEntries(others.map((path) => [path, content]));
  const { everything, draft } = await shipped({
    titles: ["meeting.txt - Notes", "meeting - Notes"],
    before: { ...each("okapi\n"), "Documents/meeting.txt": "Room: Birch\n", "Documents/zebra-old.txt": "okapi" },
    checkpoints: {
      saved: {
        ...each("okapi\nMaple\n"),
        "Documents/meeting.txt": "Room: Maple\n",
        "Documents/meeting.html": "<p>Room: Maple</p>\n",
        "Documents/meeting (zebra's conflicted copy).txt": "okapi Maple\n",
        "Documents/zebra-old.txt": null,
        "Documents/zebras/new.txt": "okapi",
      },
    },
  });
  expect(everything.match(/Acme|okapi|zebra|Work\//g)).toBeNull();
  expect(new Set(draft.task.checks.map(({ file }) => file))).toEqual(
    new Set(["Documents/meeting.txt", "Documents/meeting.html"]),
  );
  expect(draft.notes).toContainEqual(
    expect.objectContaining({ code: "unrelated_change", file: "Documents/zebra.txt" }),
  );
});

const [BEFORE, SAVED] = [{ "Documents/meeting.txt": "Room: Birch\n" }, { "Documents/meeting.txt": "Room: Maple\n" }];
const requiredBy = ({ task }) => task.checks.filter(({ kind }) => kind !== "unchanged").map(({ file }) => file);

test("a word of the prompt or a dialog's title does not make another program's file the task's", async () => {
  const each = (content: string) => ({ "Documents/room.csv": content, "Clients/Preferences.txt": content });
  const titled = (title: string) => ({ titles: [{ title, at_ms: 1 }] });
  const { everything } = await shipped({
    windows: [
      sampleWindow(titled("meeting.txt")),
      sampleWindow({ ...titled("Preferences"), id: "0x2", transient: true }),
    ],
    before: { ...BEFORE, ...each("a\n") },
    checkpoints: { saved: { ...SAVED, ...each("Maple\n") } },
  });
  expect(everything.match(/room\.csv|Preferences\.txt/g)).toBeNull();
});

test("the profile of a browser that the application opened is not the application's", async () => {
  const [profile, store] = [".mozilla/firefox/zebra.default/places.sqlite", ".local/share/Vendor/store"];
  const { everything, result } = await shipped({
    windows: [sampleWindow(), sampleWindow({ id: "0x2", instance: "Navigator", class: "firefox-esr", pid: 200 })],
    heldOpen: [profile, store],
    before: BEFORE,
    checkpoints: { saved: { ...SAVED, [profile]: "okapi", [store]: "" } },
  });
  expect(everything.match(/okapi|zebra/g)).toBeNull();
  expect(result.owned_paths).toEqual([".local/share/Vendor", "Documents"]);
});

test.each([{ statePaths: ["Documents"] }, { wholeHome: true }])(
  "with %j, another program's change is not required, and the application's is",
  async (selection) => {
    const { everything, draft } = await shipped({
      ...selection,
      before: {
        ...BEFORE,
        "Documents/diary.txt": "a\n",
        "Documents/gone.txt": "b\n",
        "Documents/index.txt": "Birch\n",
      },
      checkpoints: {
        saved: {
          ...SAVED,
          "Documents/index.txt": "Maple\n",
          "Documents/diary.txt": "okapi\n",
          "Documents/gone.txt": null,
          "Documents/zebras/zebra.txt": "okapi",
          "Documents/meeting.sync-conflict-zebra.txt": "Room: Maple\n",
        },
      },
    });
    expect(everything.match(/okapi|zebra/g)).toBeNull();
    expect(new Set(requiredBy(draft))).toEqual(new Set(["Documents/meeting.txt", "Documents/index.txt"]));
    // A file that no check names is covered by its folder's guard.
    expect(JSON.stringify(draft.task).match(/diary|gone/g)).toBeNull();
    expect(draft.task.checks).toContainEqual(expect.objectContaining({ kind: "unchanged", file: "Documents" }));
    expect(draft.notes).toContainEqual(
      expect.objectContaining({ code: "unrelated_change", file: "Documents/gone.txt" }),
    );
  },
);

test.each([
  ["export it as HTML", "Documents/out.html"],
  ["export it as HTML to the Desktop", "Desktop/meeting.html"],
  ["export it as agenda.html", "agenda.html"],
  ["export each page", "Documents/meeting-1.html"],
  ["export it into a new folder called site", "Documents/site/index.html"],
])("a prompt that says to %s requires %s, and no download beside it", async (words, made) => {
  const { everything, draft } = await shipped(
    {
      before: BEFORE,
      checkpoints: {
        saved: { ...SAVED, [made]: "<p>Agenda</p>\n", "Desktop/zebra.pdf": "a", "Documents/zebra.pdf": "b" },
      },
    },
    `Change the room to Maple, and ${words}.`,
  );
  expect(requiredBy(draft)).toContain(made);
  expect(everything).not.toContain("zebra");
});

test("the launch names no private folder, and holds a password only when it is let through", async () => {
  const command = ["notes", "--password", "hunter2"];
  const launch = {
    kind: "executable",
    command,
    program_index: 0,
    arguments: [],
    working_directory: "/home/ann/Clients",
  };
  const spec = { before: BEFORE, application: { launch } };
  const refused = await exported(spec);
  expect([refused.error.code, refused.stdout.includes("hunter2")]).toEqual(["launch_holds_secret", false]);
  const { result } = await exported(spec, ["--allow-private", "launch"]);
  expect(result.launch).toMatchObject({ command, working_directory: null });
});

describe("secrets", () => {
  const key = generateKeyPairSync("ed25519").privateKey;
  const secrets = {
    ".config/notes/a.der": key.export({ type: "pkcs8", format: "der" }),
    ".config/notes/accounts.db": database("CREATE TABLE a(name, password); INSERT INTO a VALUES ('ann', 'hunter2')"),
    ".config/notes/credentials": "ann hunter2\n",
    ".config/notes/sync.ini": "[sync]\npassword=hunter2\n",
  };
  const pages = (...rows: string[]) => database(`CREATE TABLE urls(url, visit_count); INSERT INTO urls VALUES ${rows}`);
  const harmless = {
    ".config/notes/places": pages("('https://example.org/bookmarked', 0)", "('http://localhost:8000/', 3)"),
    ".config/notes/Login Data": database("CREATE TABLE logins(origin, password_value)"),
    ".config/notes/notes.ini": "remember_password=false\n",
  };
  const before = { ...secrets, ...harmless };

  test("a browser's history stops the export too", async () => {
    const { error } = await exported({
      before: { ".config/notes/History": pages("('https://example.org/okapi', 1)") },
    });
    expect(error.message).toEndWith("~/.config/notes/History (a history of visited web pages).");
  });

  test("from a real home stop the export, until each file is let through", async () => {
    const { exitCode, error, parent, stdout } = await exported({ before });
    expect([exitCode, error.code, readdirSync(parent)]).toEqual([2, "seed_holds_secrets", []]);
    expect(error.message.match(/(?<=~\/)\S+/g)).toEqual(Object.keys(secrets));
    expect(stdout).not.toContain("hunter2");
    const allowed = [".config/notes/a.der", "~/.config/notes/accounts.db", "/home/ann/.config/notes/credentials"];
    const words = allowed.flatMap((path) => ["--allow-private", path]);
    expect((await exported({ before }, words)).error.message.match(/~\/\S+/g)).toEqual(["~/.config/notes/sync.ini"]);
    const { result } = await exported({ before }, [...words, "--allow-private", ".config/notes/sync.ini"]);
    expect(result.private_data.map(({ path }) => path)).toEqual(Object.keys(secrets));
  });

  test("stop the export of a real home that was captured whole, and not of a recipe's", async () => {
    expect((await exported({ before, wholeHome: true })).error.code).toBe("seed_holds_secrets");
    const authored = { ...before, ".config/notes/recent": "~/gone.txt\n" };
    const { text } = await exported({ before: authored, wholeHome: true, home: "/tmp/rea-desktop-Ab12Cd/home" });
    expect(text("envs/notes/seed/.config/notes/recent")).toBe("~/gone.txt\n");
  });

  test.each([
    "passwd = tulip",
    '"savedPassword": "tulip"',
    "DB_PASS=tulip",
    "pwd=tulip",
    '<Pass encoding="base64">dHVsaXA=</Pass>',
    '(password "tulip")',
    JSON.stringify(JSON.stringify({ access_token: "abcd1234efgh5678" })),
    "<Passphrase>tulip</Passphrase>",
    '<prop oor:name="Password" oor:op="fuse"><value>tulip</value>',
    '<option name="password" value="tulip"/>',
    'user_pref("mail.password", "tulip");',
  ])("are found in %s", (text) => expect(secretByContent(Buffer.from(text))).toBe("token"));

  test.each([
    "remember_password=sometimes",
    '"showPassword": "while-typing"',
    "password=prompt",
    "copy_password=Ctrl+C",
    "# password=yourpassword",
    "PWD=/home/ann",
    "password=\nuser=somebody",
    "password=********",
    "password=$SYNC_PASSWORD",
    "password_length=twelve",
    "Password=@ByteArray()",
    '<prop oor:name="Password"><value/></prop>',
    "<password></password>Some text",
    "{password:function(){}}",
    "render_pass_name=shadows",
    `"receiver_id_hash_token":"${"a1".repeat(40)}"`,
    `"policy_recovery_token":"${"A1".repeat(32)}"`,
  ])("are not found in %s", (text) => expect(secretByContent(Buffer.from(text))).toBeUndefined());
});
