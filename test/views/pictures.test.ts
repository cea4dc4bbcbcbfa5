import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { parseSketch } from "../../src/views/formats/picture/sketch";
import { areAlike } from "../../src/views/formats/table";
import { scratchFolder } from "../support/scratch";
import { fixture, fixturesNamed, outputOf, RENDERED, SYSTEM_PYTHON, viewOf } from "./rendered";
import { read, summaryOf, zipOf } from "./support";

const PICTURES = fixturesNamed(/\.(?:png|jpg|gif|webp|bmp|tif)$/);
const made = scratchFolder();
const madeView = (name) => read(readFileSync(`${made}/${name}`)).view;

const WITH_PILLOW = `
import json, sys
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageOps, ImageSequence
folder, made, *names = sys.argv[1:]
facts = {}
for name in names:
    picture = Image.open(f"{folder}/{name}")
    facts[name] = {"type": picture.format.lower(), "mode": picture.mode, "frames": getattr(picture, "n_frames", 1)}
    for index, frame in enumerate(ImageSequence.Iterator(picture)):
        ImageOps.exif_transpose(frame).convert("RGBA").save(f"{made}/{name}.{index}", "PNG")
scene = Image.open(f"{folder}/scene.png")
facts["cells"] = list(scene.convert("L").reduce(4).getdata())
speck = scene.copy()
speck.putpixel((50, 40), tuple(value ^ 1 for value in scene.getpixel((50, 40))))
speck.save(f"{made}/speck.png")
rubbed = scene.copy()
ImageDraw.Draw(rubbed).rectangle((27, 12, 33, 19), scene.getpixel((38, 12)))
edits = {
    "mirror": ImageOps.mirror(scene), "flip": ImageOps.flip(scene), "half turn": scene.rotate(180), "slight turn": scene.rotate(2),
    "crop": scene.crop((2, 2, 94, 70)), "crop and scale": scene.crop((2, 2, 94, 70)).resize(scene.size), "missing detail": rubbed,
    "brighter": ImageEnhance.Brightness(scene).enhance(1.03), "contrast": ImageEnhance.Contrast(scene).enhance(1.1),
    "saturation": ImageEnhance.Color(scene).enhance(1.2), "blur": scene.filter(ImageFilter.GaussianBlur(1)),
    "painted dot": Image.open(f"{folder}/scene-dot.png"),
}
for name, edit in edits.items():
    edit.save(f"{made}/{name}.png")
    edit.save(f"{made}/{name}.jpg", quality=85)
for turn, undo in enumerate([None, 0, 3, 1, 5, 2, 6, 4], 1):
    exif = Image.Exif()
    exif[0x112] = turn
    (scene if undo is None else scene.transpose(undo)).save(f"{made}/turn{turn}.png", exif=exif)
for name, hidden in (("red", 255), ("black", 0)):
    Image.new("RGBA", (9, 9), (hidden, 0, 0, 0)).save(f"{made}/clear-{name}.png")
print(json.dumps({**facts, "edits": list(edits)}))`;
const pillow = JSON.parse(outputOf(SYSTEM_PYTHON, "-c", WITH_PILLOW, RENDERED, made, ...PICTURES));
const MODES = { RGB: "rgb", RGBA: "rgb", L: "grey", 1: "grey", P: "indexed", CMYK: "cmyk" };
const scene = viewOf("scene.png");

test.each(PICTURES)("%s reads as Pillow reads it", (name) => {
  const view = viewOf(name);
  const { type, mode, frames } = pillow[name];
  expect(view).toMatchObject({ type, mode: MODES[mode], width: 96, height: 72 });
  expect(view.frames?.length ?? 1).toBe(frames);
  for (const [index, { pixels }] of (view.frames ?? [view]).entries()) {
    const reference = madeView(`${name}.${index}`).pixels;
    if (pixels.includes(":lossy:")) expect(areAlike(pixels, reference)).toBeTrue();
    else expect(parseSketch(pixels).tiles).toEqual(parseSketch(reference).tiles);
  }
});

test("a sketch holds the averages that Pillow works out", () => {
  const { values } = parseSketch(scene.pixels).brightness;
  expect(Math.max(...pillow.cells.map((cell, at) => Math.abs(cell - values[at])))).toBeLessThanOrEqual(1);
});

test.each(fixturesNamed(/^(?:gimp|magick-16|magick-cmyk|pillow-turned)\./))(
  "%s is the same picture, encoded again",
  (name) => {
    expect(areAlike(scene.pixels, viewOf(name).pixels)).toBeTrue();
    expect(areAlike(viewOf(name).pixels, viewOf("gimp.jpg").pixels)).toBeTrue();
  },
);

test.each(pillow.edits)("%s makes another picture, however the two are encoded", (edit) => {
  for (const original of [scene, viewOf("gimp.jpg")])
    for (const kind of ["png", "jpg"])
      expect(areAlike(original.pixels, madeView(`${edit}.${kind}`).pixels)).toBeFalse();
});

test("between lossless files, one level of one pixel counts", () => {
  expect(areAlike(scene.pixels, madeView("speck.png").pixels)).toBeFalse();
});

test("each of EXIF's orientations is shown upright", () => {
  for (let turn = 1; turn <= 8; turn++) expect(madeView(`turn${turn}.png`), `${turn}`).toEqual(scene);
});

test("transparency is content, and a colour that cannot be seen is not", () => {
  expect(summaryOf(fixture("scene.png"), fixture("magick-alpha.png"))).toEqual(["~ /transparent", "~ /pixels"]);
  expect(madeView("clear-red.png")).toEqual(madeView("clear-black.png"));
});

test("EXIF and XMP hold what a person or a camera says, and not the program's name", () => {
  const exif = { Make: "Example", Artist: "Harbour office", DateTimeOriginal: "2024:05:01 10:00:00" };
  expect(viewOf("pillow-turned.jpg").exif).toEqual(exif);
  const keywords = "<dc:subject><rdf:Bag><rdf:li>sea</rdf:li><rdf:li>boat</rdf:li></rdf:Bag></dc:subject>";
  const packet = `http://ns.adobe.com/xap/1.0/\0<x:xmpmeta><rdf:Description xmp:Rating="4" xmp:CreatorTool="A">${keywords}</rdf:Description></x:xmpmeta>`;
  const opening = Buffer.of(0xff, 0xd8, 0xff, 0xe1, 0, packet.length + 2);
  const tagged = Buffer.concat([opening, Buffer.from(packet), fixture("gimp.jpg").subarray(2)]);
  expect(read(tagged).view.xmp).toEqual({ rating: "4", keywords: "boat; sea" });
});

test.each(PICTURES)("%s is malformed when it is cut short", (name) => {
  const bytes = fixture(name);
  for (const share of [0.3, 0.6, 0.9])
    expect(read(bytes.subarray(0, bytes.length * share)).error?.code, `${share}`).toBe("malformed");
});

test("a TIFF with a damaged LZW code is malformed", () => {
  expect(read(fixture("magick-pages.tif").fill(0xff, 20, 24)).error?.code).toBe("malformed");
});

test("a later frame's timing is content", () => {
  const slower = fixture("magick-frames.gif");
  slower[slower.lastIndexOf("21f904", -1, "hex") + 4] = 90;
  expect(summaryOf(fixture("magick-frames.gif"), slower)).toEqual([
    expect.stringMatching(/^~ \/frames\/.*\/milliseconds$/),
  ]);
});

test("a picture inside an archive is compared by content", () => {
  const holding = (name) => zipOf({ "Pictures/a.png": fixture(name) });
  expect(summaryOf(holding("scene.png"), holding("gimp.png"))).toEqual([]);
  expect(summaryOf(holding("scene.png"), holding("scene-dot.png"))).toEqual([
    "~ /entries/[name=Pictures/a.png]/view/pixels",
  ]);
});

test("a text that only starts like a picture is text, and a string that only starts like pixels equals no other", () => {
  for (const text of ["BMW parts and their prices\n", "GIF89a is a format\n"]) expect(read(text).format).toBe("text");
  for (const broken of ["pixels:1:", scene.pixels.slice(0, -9), scene.pixels.replace("96x72", "99999x99999")])
    expect(areAlike(scene.pixels, broken)).toBeFalse();
});
