import { expect, test } from "bun:test";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { rea, run } from "../support/rea";
import { scratchFolder } from "../support/scratch";

// The quick tests read small files that were saved once. Here the installed GIMP and LibreOffice save a large picture.

const folder = scratchFolder();

async function inFolder(...command: string[]) {
  const { exitCode, stderr } = await run(command, { cwd: folder });
  expect(exitCode, stderr).toBe(0);
}

async function verdictsOn(pointer: string, original: string, files: string[]) {
  const { pixels } = (await rea(["view", `${folder}/${original}`])).json.view;
  const checks = files.map((file) => ({ kind: "value_equals", file, pointer, value: pixels }));
  const task = `${scratchFolder()}/task.json`;
  writeFileSync(task, JSON.stringify({ name: "same-picture", prompt: "Save the picture.", checks }));
  expect(pixels.length).toBeLessThan(50_000);
  const graded = (await rea(["check", task, "--home", folder, "--json"])).json;
  return Object.fromEntries((graded.normalized_result ?? graded).checks.map(({ verdict }, at) => [files[at], verdict]));
}

const EDITS = {
  flip: "(gimp-image-flip image 0)",
  turn: "(gimp-image-rotate image 1)",
  crop: "(gimp-image-crop image 1590 1200 0 0)",
  brighter: "(gimp-drawable-brightness-contrast layer 0.05 0)",
  dot: "(gimp-image-select-ellipse image 2 700 500 7 7) (gimp-drawable-edit-fill layer 0) (gimp-selection-none image)",
};

test("a check accepts what GIMP and LibreOffice encode again, and rejects what GIMP edits", async () => {
  await inFolder(
    "convert",
    "-size",
    "800x600",
    "-seed",
    "3",
    "plasma:tan-skyblue",
    "-resize",
    "200%",
    "-depth",
    "8",
    "scene.png",
  );
  const saving = (edit: string, ...names: string[]) =>
    `(let* ((image (car (gimp-file-load 1 "scene.png" ""))) (layer (car (gimp-image-get-active-layer image))))
      ${edit} ${names.map((name) => `(gimp-file-save 1 image layer "${name}" "${name}")`).join(" ")})`;
  const script = [
    saving("", "same.png", "same.jpg", "same.bmp"),
    ...Object.entries(EDITS).map(([name, edit]) => saving(edit, `edit-${name}.png`, `edit-${name}.jpg`)),
  ];
  await inFolder("gimp", "-i", "-d", "-f", "-b", `(begin ${script.join(" ")})`, "-b", "(gimp-quit 0)");
  const saved = readdirSync(folder).filter((name) => name !== "scene.png");
  expect(saved).toHaveLength(13);
  expect(await verdictsOn("/pixels", "scene.png", saved)).toEqual(
    Object.fromEntries(saved.map((name) => [name, name.startsWith("same") ? "pass" : "fail"])),
  );

  const letter = readFileSync(`${import.meta.dir}/../../fixtures/rendered/letter.fodt`, "utf8");
  writeFileSync(`${folder}/same.fodt`, letter.replace("scene.png", `file://${folder}/scene.png`));
  writeFileSync(`${folder}/dot.fodt`, letter.replace("scene.png", `file://${folder}/edit-dot.png`));
  const filter = 'pdf:writer_pdf_Export:{"ReduceImageResolution":{"type":"boolean","value":"false"}}';
  await inFolder("soffice", "--headless", "--convert-to", filter, "same.fodt", "dot.fodt");
  expect(await verdictsOn("/pages/0/pictures/0/pixels", "scene.png", ["same.pdf", "dot.pdf"])).toEqual({
    "same.pdf": "pass",
    "dot.pdf": "fail",
  });
}, 600_000);
