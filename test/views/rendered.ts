import { readdirSync, readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { FIXTURES } from "../support/rea";
import { read } from "./support";

export const RENDERED = `${FIXTURES}/rendered`;
/** Debian's, which has Pillow. */
export const SYSTEM_PYTHON = "/usr/bin/python3";

export const fixture = (name: string) => readFileSync(`${RENDERED}/${name}`);
export const fixturesNamed = (pattern: RegExp) =>
  readdirSync(RENDERED)
    .filter((name) => pattern.test(name))
    .sort();
export const viewOf = (name: string) => read(fixture(name), name).view;

export function outputOf(...command: string[]) {
  const run = Bun.spawnSync(command);
  if (!run.success) throw new Error(`${command[0]} failed: ${run.stderr}`);
  return run.stdout.toString();
}

/** A PDF of these objects, numbered from 1, of which the first is its catalogue. A pair is a dictionary and a stream. */
export function pdfOf(objects: (string | [string, Uint8Array | string])[]) {
  const pieces = [Buffer.from("%PDF-1.7\n")];
  let [at, table] = [pieces[0].length, `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`];
  for (const [index, object] of objects.entries()) {
    const body = Array.isArray(object)
      ? [`<<${object[0]}/Length ${object[1].length}>>\nstream\n`, object[1], "\nendstream"]
      : [object];
    const piece = Buffer.concat([`${index + 1} 0 obj\n`, ...body, "\nendobj\n"].map((part) => Buffer.from(part)));
    table += `${String(at).padStart(10, "0")} 00000 n \n`;
    at += piece.length;
    pieces.push(piece);
  }
  const end = `${table}trailer\n<</Size ${objects.length + 1}/Root 1 0 R>>\nstartxref\n${at}\n%%EOF\n`;
  return Buffer.concat([...pieces, Buffer.from(end)]);
}

const CATALOGUE = "<</Type/Catalog/Pages 2 0 R>>";
const HELVETICA = "/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>";

/** One page. Its content is object 4, and `more` are numbered from 5. */
export const pageOf = (content, { entries = "", resources = "", more = [] } = {}) =>
  pdfOf([
    CATALOGUE,
    "<</Type/Pages/Kids[3 0 R]/Count 1>>",
    `<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]/Contents 4 0 R/Resources<<${HELVETICA}${resources}>>${entries}>>`,
    Array.isArray(content) ? content : ["", content],
    ...more,
  ]);

function manyPages(count: number) {
  const kids = Array.from({ length: count }, (_, at) => `${at + 3} 0 R`).join(" ");
  const page = "<</Type/Page/Parent 2 0 R/MediaBox[0 0 9 9]>>";
  return pdfOf([CATALOGUE, `<</Type/Pages/Kids[${kids}]/Count ${count}>>`, ...Array(count).fill(page)]);
}

function patched(name: string, patch: (bytes: Buffer) => unknown) {
  const bytes = fixture(name);
  patch(bytes);
  return bytes;
}

/** A zlib stream of this many mebibytes of zeros, without the work of packing them all. */
function zeros(mebibytes: number) {
  const opening = deflateSync(Buffer.alloc(2 ** 20), { finishFlush: 3 });
  return Buffer.concat([opening, ...Array(mebibytes - 1).fill(opening.subarray(2))]);
}

const GIF_FRAME = Buffer.from("2c0000000001000100000202440100", "hex");
const gifOf = (screen: string, frames: number) =>
  Buffer.concat([
    Buffer.from(`474946383961${screen}800000000000ffffff`, "hex"),
    ...Array(frames).fill(GIF_FRAME),
    Buffer.from(";"),
  ]);

/** Small files that ask for more than a limit allows, each with the words of that limit. */
export const BOMBS: Record<string, [() => Buffer, string]> = {
  "PNG of 2,500 million pixels": [
    () =>
      patched("scene.png", (bytes) => {
        bytes.writeUInt32BE(50_000, 16);
        bytes.writeUInt32BE(50_000, 20);
        bytes.writeUInt32BE(Bun.hash.crc32(bytes.subarray(12, 29)), 29);
      }),
    "70 million pixels",
  ],
  "JPEG of 4,000 million pixels": [
    () => patched("magick-cmyk.jpg", (bytes) => bytes.writeUInt32BE(0xfff0fff0, bytes.indexOf("ffc0", 0, "hex") + 5)),
    "70 million pixels",
  ],
  "BMP of 10,000 million pixels": [
    () => patched("magick-runs.bmp", (bytes) => [18, 22].map((at) => bytes.writeInt32LE(100_000, at))),
    "70 million pixels",
  ],
  "GIF of a million frames": [() => gifOf("01000100", 1e6), "5000 frames"],
  "GIF of 1,000 large frames": [() => gifOf("00100010", 1000), "500 million pixels"],
  "PDF of 100,000 pages": [() => manyPages(100_000), "5000 pages"],
  "PDF with a stream of 2 GiB": [() => pageOf(["/Filter/FlateDecode", zeros(2048)]), "32 MiB"],
  "PDF with a stream of 2 GiB, deflated twice": [
    () => pageOf(["/Filter[/FlateDecode/FlateDecode]", deflateSync(zeros(2048))]),
    "32 MiB",
  ],
  "PDF with a picture that unpacks to 2 GiB": [
    () => pageOf(["/Subtype/Image/Width 4096/Height 4096/Filter/FlateDecode", zeros(2048)]),
    "96 MiB",
  ],
  "PDF with a picture of 2,500 million pixels": [
    () =>
      pageOf("/I Do", {
        resources: "/XObject<</I 5 0 R>>",
        more: [
          [
            "/Subtype/Image/Width 50000/Height 50000/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/FlateDecode",
            zeros(9),
          ],
        ],
      }),
    "70 million pixels",
  ],
};
