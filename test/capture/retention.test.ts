import { expect, test } from "bun:test";
import { generateKeyPairSync } from "node:crypto";
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openCapture } from "../../src/capture-format/reader";
import { formatVersionFor } from "../../src/capture-format/state";
import { applicationStateOf } from "../../src/state/application-state";
import { seedOf } from "../../src/state/seed";
import { startTestDesktop } from "../support/desktop";
import { scratchFolder } from "../support/scratch";
import { captureScript, recordFiles } from "./support";

const KEY = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });
const SECRETS = {
  ".ssh/config": "Host private",
  ".bash_history": "ls private",
  ".config/chromium/Default/Cookies": "private",
  ".password-store/demo-app/mail.gpg": "private",
  "work/.env": "A=private",
  "Downloads/server-login": `private ${KEY}`,
  "Downloads/backup.tar": `${"x".repeat((256 << 10) - 20)}${KEY.split("\n")[0]} private`,
  ".goutputstream-X1Y2": "machine example.org login me password private",
  ".config/other/settings": `private = ghp_${"a1".repeat(18)}`,
  "dotfiles/cloud/config": "private, behind the link .aws",
  "state/commands": "private, named by HISTFILE",
};
const KEPT = {
  "Documents/chosen.pem": KEY,
  "Project/.env": "A=chosen",
  ".config/demo-app/Cookies": "own",
  ".vendor/demo-app/profile/logins.json": "own",
  "Documents/Cookies": "a recipe",
};

test.each([false, true])(
  "secrets are withheld unless selected or the application's own (whole home: %p)",
  async (wholeHome) => {
    const files = { ...SECRETS, ...KEPT };
    const home = scratchFolder(files);
    symlinkSync("dotfiles/cloud", join(home, ".aws"));
    const statePaths = ["Documents/chosen.pem", "Project"];
    const request = { wholeHome, statePaths, stateDirectories: [join(home, ".config/demo-app")] };
    await using recording = await recordFiles(home, request, {}, { HISTFILE: join(home, "state/commands") });
    for (const [path, content] of Object.entries(files)) writeFileSync(join(home, path), `${content}\nchanged`);
    await recording.checkpoint();
    const state = await recording.finish();

    const stored = readdirSync(recording.content).map((name) => readFileSync(join(recording.content, name), "utf8"));
    expect(stored.filter((text) => text.includes("private"))).toEqual([]);
    for (const content of Object.values(KEPT)) expect(stored).toContain(`${content}\nchanged`);
    const omitted = state.omissions.filter(({ checkpoint, reason }) => checkpoint === "1" && reason === "secret");
    expect(omitted.map(({ path }) => path.slice(home.length + 1)).sort()).toEqual(Object.keys(SECRETS).sort());
    expect(formatVersionFor(state)).toBe(2);
  },
);

test("every write through mmap is a change, though only the first moves the file's times", async () => {
  const home = scratchFolder({ "table.bin": "0" });
  const page = Bun.mmap(join(home, "table.bin"));
  page[0] = 0x31;
  await using recording = await recordFiles(home, { statePaths: ["table.bin"] });
  for (const byte of [0x32, 0x33]) {
    page[0] = byte;
    const [change, ...others] = (await recording.checkpoint()).changes;
    expect([readFileSync(join(recording.content, change.after.sha256))[0], others]).toEqual([byte, []]);
  }
  expect(await recording.changes()).toEqual([]);
});

test("a bundle does not name the secrets that a capture of the whole home withheld", async () => {
  await using desktop = await startTestDesktop();
  const home = scratchFolder({ ".ssh/id_of_my_bank": "key", ".bash_history": "ls", "a.txt": "a" });
  const script = "echo b > a.txt; echo pwd >> .bash_history";
  await using capture = captureScript(desktop, script, { home, words: ["--whole-home"] });
  expect((await capture.finished()).limitations).toContain("id_of_my_bank");
  const state = applicationStateOf(openCapture(capture.output));
  expect([state.ownedPaths, seedOf(state, 0).unseeded]).toEqual([[".ssh", "a.txt"], []]);
});

test("a key in UTF-16 and a browser's exported logins are withheld from a capture of the whole home", async () => {
  const home = scratchFolder({ "Passwords.csv": "url,username,password\nhttps://example.com,me,plum\n", "a.txt": "a" });
  const key = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });
  writeFileSync(join(home, "key.txt"), `\ufeff${key}`, "utf16le");
  await using files = await recordFiles(home, { wholeHome: true });
  expect((await files.finish()).omissions.map(({ reason }) => reason)).toEqual(["secret", "secret"]);
  expect(readdirSync(files.content)).toHaveLength(1);
});
