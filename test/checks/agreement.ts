import { expect } from "bun:test";
import { folderTree } from "../../src/host/folder-tree";
import { Budget } from "../../src/views/formats/office/budget";
import { resolveWithin } from "../../src/views/formats/office/resolved-view";
import { linesOf } from "../../src/views/formats/text";
import { printedDocument } from "../../src/views/printed";
import { viewFile } from "../../src/views/view-file";
import { generateChecks } from "./generate";
import { askTwin, gradeFolders } from "./support";

/** The two implementations word an error differently. */
const comparable = (value) =>
  JSON.parse(JSON.stringify(value), (key, member) => {
    if (key === "error" && member?.code) return member.code;
    return key === "error" && typeof member === "string" ? "unreadable" : member === 0 ? 0 : member;
  });

export function ownView({ home, path, printed, resolved }) {
  const file = viewFile(folderTree(home), path);
  if (file.state !== "file") return file.type ?? file.state;
  if (resolved) {
    const budget = new Budget();
    const { format, view, error } = resolveWithin(budget, file.document);
    // With equal spending on every file, the two also agree on which files are past the limit.
    return { format, view, error, spent: budget.spent };
  }
  const { format, view, error, text = null } = printed ? printedDocument(file.document) : file.document;
  return { format, view, error, ...(!printed && { text }) };
}

export async function expectSameViews(requests) {
  const twins = await askTwin(requests);
  const disagreements = requests.flatMap((request, index) => {
    const [typescript, python] = [ownView(request), twins[index]];
    if (Bun.deepEquals(comparable(typescript), comparable(python), true)) return [];
    const content = Buffer.from(folderTree(request.home).read(request.path).bytes ?? "").toString("latin1", 0, 300);
    return [
      {
        path: request.path,
        content,
        typescript: JSON.stringify(typescript).slice(0, 900),
        python: JSON.stringify(python).slice(0, 900),
      },
    ];
  });
  expect(disagreements.slice(0, 8)).toEqual([]);
}

/** Gives how often each kind of check had each verdict. */
export async function expectSameVerdicts(requests) {
  const twins = await askTwin(requests);
  const tally = {};
  const disagreements = requests.flatMap((request, index) =>
    gradeFolders(request).checks.flatMap((typescript, at) => {
      const [check, python] = [request.task.checks[at], twins[index].checks[at]];
      tally[`${check.kind} ${typescript.verdict}`] = (tally[`${check.kind} ${typescript.verdict}`] ?? 0) + 1;
      return typescript.verdict === python.verdict ? [] : [JSON.stringify({ check, typescript, python })];
    }),
  );
  expect(disagreements.slice(0, 8)).toEqual([]);
  return tally;
}

export function checksOn(dice, folder, path, count, read = (document) => document) {
  const file = viewFile(folderTree(folder), path);
  const document = file.document && read(file.document);
  return generateChecks(dice, path, document?.view ?? null, (document && linesOf(document)) ?? [], count);
}
