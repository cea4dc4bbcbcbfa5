import { writeFileSync } from "node:fs";
import { bytesOf } from "../../test/checks/support";
import { REA } from "../../test/support/rea";
import { scratchFolder } from "../../test/support/scratch";
import { measureProcess, report } from "./measure";

const SMALL = 5000;
const each = (count: number, make: (at: number) => string): string =>
  Array.from({ length: count }, (_, at) => make(at + 1)).join("");

const PACKAGES: Record<string, (count: number) => string> = {
  xlsx: (count) =>
    `<sheetData>${each(count, (at) => `<row><c><v>${at}</v></c><c><f>A${at}*2</f></c></row>`)}</sheetData>`,
  ods: (count) =>
    `<table:table>${each(count, (at) => `<table:table-row><table:table-cell office:value="${at}"/></table:table-row>`)}</table:table>`,
  docx: (count) =>
    each(count, (at) => `<w:p><w:r><w:t>line ${at}</w:t></w:r><w:r><w:rPr><w:b/></w:rPr><w:t>!</w:t></w:r></w:p>`),
  odt: (count) => each(count, (at) => `<text:p>line <text:span>${at}</text:span></text:p>`),
};

const folder = scratchFolder();
for (const [kind, body] of Object.entries(PACKAGES)) {
  const costOf = (count: number) => {
    const path = `${folder}/${count}.${kind}`;
    writeFileSync(path, bytesOf({ office: { [kind]: body(count) } }));
    return measureProcess([REA, "view", path, "--resolved", "--json"]);
  };
  const [small, large] = [costOf(SMALL), costOf(10 * SMALL)];
  const detail = `${large.seconds.toFixed(2)} s and ${Math.round(large.megabytes)} MB for ${10 * SMALL} rows or paragraphs`;
  report(`resolving ten times the .${kind}, time`, large.seconds / small.seconds, "×", { atMost: 12, detail });
  report(`resolving ten times the .${kind}, memory`, large.megabytes / small.megabytes, "×", { atMost: 12 });
}
