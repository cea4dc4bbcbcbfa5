import { Database } from "bun:sqlite";
import { expect } from "bun:test";
import { strToU8, zipSync } from "fflate";
import { diffDocuments } from "../../src/views/diff/documents";
import { sameNumber } from "../../src/views/numerals";
import { resolvePointer } from "../../src/views/pointer/resolve";
import { parsePointer } from "../../src/views/pointer/syntax";
import { viewBytes } from "../../src/views/view-file";

export const read = (content, name = "file") => viewBytes(Buffer.from(content), name);

export const zipOf = (files) =>
  zipSync(
    Object.fromEntries(
      Object.entries(files).map(([name, content]) => [name, typeof content === "string" ? strToU8(content) : content]),
    ),
  );

export function databaseOf(sql) {
  using database = new Database(":memory:");
  database.run(sql);
  return database.serialize();
}

/** The changes between two contents, once every pointer has been shown to resolve to its own node. */
export function changesOf(before, after, name = "file") {
  const [old, current] = [read(before, name), read(after, name)];
  const { changes } = diffDocuments(old, current);
  for (const change of changes) {
    const found = resolvePointer(change.newPath ? current.view : old.view, parsePointer(change.pointer), sameNumber);
    expect(found, change.pointer).toMatchObject({ state: "found", path: change.newPath ?? change.oldPath });
  }
  return changes;
}

const MARKS = { added: "+", removed: "-", changed: "~", moved: ">" };

export const summaryOf = (before, after, name) =>
  changesOf(before, after, name).map((change) => `${change.spelling ? "=" : MARKS[change.kind]} ${change.pointer}`);
