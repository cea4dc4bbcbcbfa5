import { beforeAll, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { openCapture } from "../../src/capture-format/reader";
import { canonicalJson, jsonPieces } from "../../src/core/json";
import { sha256 } from "../../src/core/sha256";
import { captureScript } from "../capture/support";
import { startTestDesktop } from "../support/desktop";
import { scratchFolder } from "../support/scratch";

let record: string;
beforeAll(async () => {
  await using desktop = await startTestDesktop();
  await using capture = captureScript(desktop, "printf hello > note");
  await capture.finished();
  record = readFileSync(join(capture.output, "capture.json"), "utf8");
});

const refusedAs = (code: string) => expect.objectContaining({ code, exitStatus: 2 });

const cases: [string, string, () => Record<string, string>][] = [
  ["an empty folder", "not_a_capture", () => ({})],
  ["other JSON", "not_a_capture", () => ({ "capture.json": "[]" })],
  ["a folder named capture.json", "not_a_capture", () => ({ "capture.json/x": "" })],
  ["an unfinished capture", "capture_unfinished", () => ({ "capture.unfinished": "" })],
  ["a record that was cut short", "capture_damaged", () => ({ "capture.json": record.slice(0, 500) })],
  ["a path that climbs", "capture_damaged", () => ({ "capture.json": record.replace('/note"', '/../note"') })],
  [
    "a newer capture format",
    "format_too_new",
    () => ({ "capture.json": record.replace('"format_version":1', '"format_version":3') }),
  ],
  [
    "a newer Evidence format",
    "format_too_new",
    () => ({ "capture.json": record.replace('"schema_version":2', '"schema_version":3') }),
  ],
];
test.each(cases)("refuses %s", (_, code, files) => {
  expect(() => openCapture(scratchFolder(files()))).toThrow(refusedAs(code));
});

test("reads content only while it has the SHA-256 that names it", () => {
  const [intact, altered] = [sha256("hello"), sha256("other")];
  const folder = scratchFolder({
    "capture.json": record,
    [`content/${intact}`]: "hello",
    [`content/${altered}`]: "0ther",
  });
  const { readContent } = openCapture(join(folder, "capture.json"));
  expect(Buffer.from(readContent(intact)).toString()).toBe("hello");
  for (const name of [altered, sha256("missing"), "../capture.json"])
    expect(() => readContent(name)).toThrow(refusedAs("capture_damaged"));
});

test("a record that is written in pieces is the same JSON as one that is written whole", () => {
  const long = Array.from({ length: 5000 }, (_, index) => ({ z: "\udc80é😀", a: index, gone: undefined }));
  const record = { b: [long, [], {}, undefined], a: null, gone: undefined };
  for (const [canonical, whole] of [
    [false, JSON.stringify(record)],
    [true, canonicalJson(record)],
  ] as const) {
    const pieces = [...jsonPieces(record, { canonical })];
    expect([pieces.join(""), pieces.length > 1]).toEqual([whole, true]);
  }
});
