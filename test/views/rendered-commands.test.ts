import { expect, test } from "bun:test";
import { rea } from "../support/rea";
import { scratchFolder } from "../support/scratch";
import { fixture } from "./rendered";

const folderOf = (picture, pdf, sound) =>
  scratchFolder({
    "scene.png": fixture(picture),
    "letter.pdf": fixture(pdf),
    "tone.flac": fixture(sound),
    "scan.tif": fixture("gimp.tif"),
  });

test("the executable holds every decoder, and tells a person what changed without spelling out pixels", async () => {
  const before = folderOf("scene.png", "letter-first.pdf", "tone-440.flac");
  const after = folderOf("scene-dot.png", "letter-field.pdf", "tone-retagged.flac");
  const { stdout } = await rea(["diff", before, after, "--format", "text"]);
  expect(stdout).toMatch(/\/pixels +"96x72 pixels #\w{8}" → "96x72 pixels #\w{8}"/);
  expect(stdout).toMatch(/\/fields\/Berth +"North 4" → "South 2"/);
  expect(stdout).toMatch(/\/tags\/title +"Tide" → "Ebb"/);
  expect((await rea(["view", `${before}/scan.tif`])).json).toMatchObject({ format: "picture", view: { width: 96 } });
});
