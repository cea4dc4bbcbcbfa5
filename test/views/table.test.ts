import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { runApart } from "../../src/views/apart/run-apart";
import { diffDocuments } from "../../src/views/diff/documents";
import { FORMATS, hasTopKey, READERS } from "../../src/views/formats/table";
import { printedDocument } from "../../src/views/printed";
import { scratchFolder } from "../support/scratch";
import { BOMBS, fixture, fixturesNamed } from "./rendered";
import { databaseOf, read, zipOf } from "./support";

const TEXTS = {
  "a.txt": "one\ntwo\n",
  "a.json": '{"a": [1, "2", {"b": null}]}',
  "a.xml": '<?xml version="1.0"?><a b="c">d<e/></a>',
  "a.ini": "[a]\nb=c\n",
  "a.csv": 'a,"b"\n1,2\n',
  "a.yaml": "a: [1, &b c, *b]\n",
  "a.toml": '[a]\nb = [1, "c"]\n',
  "prefs.js": 'user_pref("a", 1);\n',
  "a.html": "<p a=b>c<br>",
  "a.eml": "From: a@example.org\nSubject: =?utf-8?q?b?=\n\nc\n",
};
const TAR = Bun.spawnSync(
  ["tar", "--format=pax", "--pax-option=delete=[ac]time", "--mtime=@0.5", "-cb1", "a.txt", "a.json"],
  { cwd: scratchFolder(TEXTS) },
).stdout;
const SAMPLES = [
  ...Object.entries(TEXTS).map(([name, text]) => [name, Buffer.from(text)]),
  ["a.db", Buffer.from(databaseOf("CREATE TABLE t (a); INSERT INTO t VALUES (1)"))],
  ["a.zip", Buffer.from(zipOf({ ...TEXTS, "a.png": fixture("scene.png") }))],
  ["a.tar", TAR],
  ["a.bin", Buffer.of(0, 1, 2)],
  ...fixturesNamed(/^(?:gimp|magick|pillow|letter-first|letter-turned|.*-440|tone-cover)\b/).map((name) => [
    name,
    fixture(name),
  ]),
];

test("there is a sample of every format, but for dconf, whose reader is another program", () => {
  const sampled = new Set(SAMPLES.map(([name, bytes]) => read(bytes, name).format));
  expect(FORMATS.filter((format) => !sampled.has(format))).toEqual(["dconf"]);
});

test.each(SAMPLES.map(([name]) => name))("the view of %s is plain JSON, with its row's first key", (name) => {
  const { format, view, error } = read(new Map(SAMPLES).get(name), name);
  expect(error).toBeNull();
  expect(JSON.parse(JSON.stringify(view))).toEqual(view);
  for (const key of READERS[format].topKeys?.slice(0, 1) ?? []) expect(view).toHaveProperty([key]);
  expect(hasTopKey(format, view, "no such key")).toBeFalse();
});

/** Structure lies mostly near the two ends of a file. */
const place = fc.oneof(fc.nat(200), fc.integer({ min: -200, max: -1 }), fc.nat(99_999));
const harm = fc.record({
  sample: fc.noBias(fc.nat(SAMPLES.length - 1)),
  writes: fc.array(fc.tuple(fc.noBias(place), fc.oneof(fc.nat(255), fc.constantFrom(0, 255))), {
    minLength: 1,
    maxLength: 6,
  }),
  kept: fc.option(fc.noBias(fc.nat(4000)), { freq: 2 }),
});

test("no bytes crash a reader or leave it at a loss, and a file equals itself", () => {
  const property = fc.property(harm, ({ sample, writes, kept }) => {
    const [name, whole] = SAMPLES[sample];
    const bytes = Buffer.from(whole.subarray(0, kept === null ? undefined : kept + 1));
    for (const [at, byte] of writes) bytes[((at % bytes.length) + bytes.length) % bytes.length] = byte;
    const [first, second] = [read(bytes, name), read(bytes, name)];
    expect(first.error?.code, `${name}: ${first.error?.message}`).not.toBe("unknown");
    expect(diffDocuments(first, second).change_count).toBe(0);
    expect(JSON.stringify(printedDocument(first))).toBeString();
  });
  fc.assert(property, { seed: 20260101, numRuns: 400 * Number(process.env.REA_FUZZ ?? 1), endOnFailure: true });
});

test.each(Object.keys(BOMBS))("a %s is refused by its limit", (name) => {
  const [make, limit] = BOMBS[name];
  expect(read(make()).error).toEqual({ code: "limit_exceeded", message: expect.stringContaining(limit) });
});

test("a reader that runs out of time is unknown, one that runs out of memory is past a limit, and the next file is read", () => {
  const pdf = fixture("letter-first.pdf");
  expect(() => runApart("pdf", pdf, { seconds: 0 })).toThrow(expect.objectContaining({ code: "unknown" }));
  expect(() => runApart("pdf", pdf, { mebibytes: 1 })).toThrow(expect.objectContaining({ code: "limit_exceeded" }));
  expect(runApart("pdf", pdf).page_count).toBe(2);
});
