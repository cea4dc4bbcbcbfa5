import { expect, test } from "bun:test";
import { readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { rea } from "../support/rea";
import { recordedCapture } from "../support/recorded-capture";
import { scratchFolder } from "../support/scratch";
import { recordedBuild, recordedWitness, reported } from "./support";

test("the page is private, and replaces only an earlier page", async () => {
  const capture = recordedCapture();
  const path = await reported(capture);
  expect([path, statSync(path).mode & 0o777]).toEqual([join(capture, "report.html"), 0o600]);
  const record = join(capture, "capture.json");
  expect(await reported(record)).toBe(path);
  const stored = readFileSync(record, "utf8");
  expect((await rea(["report", capture, "--output", record])).json.error.code).toBe("output_exists");
  expect(readFileSync(record, "utf8")).toBe(stored);
});

test.each([
  ["nothing_to_report", {}],
  ["capture_unfinished", { "capture.unfinished": "" }],
  ["record_damaged", { "witness.json": '{"normalized' }],
  ["record_damaged", { "build.json": "[]" }],
  ["format_too_new", { "witness.json": '{"schema_version": 2, "normalized_result": {"format_version": 3}}' }],
])("refuses with %s, writing nothing", async (code, files) => {
  const folder = scratchFolder(files);
  const { exitCode, json } = await rea(["report", folder]);
  expect([exitCode, json.error.code]).toEqual([2, code]);
  expect(readdirSync(folder)).toEqual(Object.keys(files));
});

test("builds from several places get an index at --output", async () => {
  const parent = scratchFolder();
  const builds = [recordedBuild(join(parent, "x"), "one"), recordedBuild(parent, "two")];
  expect((await rea(["report", ...builds])).json.error.remediation).toContain("--output");
  const index = readFileSync(await reported(...builds, "--output", join(parent, "x/index.html")), "utf8");
  expect(index.match(/(?<=href=")\.[^"]*/g)).toEqual(["./one/report.html", "./../two/report.html"]);
});

test("a damaged build is listed as such beside the others", async () => {
  const parent = scratchFolder({ "torn/build.json": "{" });
  recordedBuild(parent, "whole");
  const index = readFileSync(await reported(parent), "utf8");
  expect(index).toContain("torn/build.json:1:2: not JSON");
  expect(index).toContain('href="./whole/report.html"');
});

test("a screenshot or home that is gone, or leads out of the folder, is named and not shown", async () => {
  const { folder } = recordedWitness();
  const outside = recordedWitness("Elsewhere").folder;
  for (const path of ["solution/after.png", "solution/home"]) {
    rmSync(join(folder, path), { recursive: true });
    symlinkSync(join(outside, path), join(folder, path));
  }
  writeFileSync(join(folder, "wrong/after.png"), "not a picture");
  const page = readFileSync(await reported(folder), "utf8");
  expect(page).toContain("solution/after.png cannot be read");
  expect(page).toContain("wrong/after.png cannot be read");
  expect(page).toContain("The changes are unknown");
  expect(page).not.toContain("Elsewhere");
});
