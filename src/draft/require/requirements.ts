import { textOf } from "../../views/pointer/match";
import { isMember } from "../../views/tree/deltas";
import { pathKey, startsWith } from "../../views/tree/paths";
import type { Path } from "../../views/view";
import { type Edit, editsOf } from "../study/edits";
import { type ChangedFile, changedFiles } from "../study/files";
import { type PartStudy, studyFile } from "../study/part-study";
import type { Runs, Scene } from "../study/runs";
import { chooseEdits } from "../study/selection";
import { isCell, requireRow } from "./cells";
import { requireFormatting } from "./formatting";
import { withFormulasRespelled } from "./formulas";
import { requireLines } from "./lines";
import { requireAdded } from "./new-records";
import { requireMoved, requireRemoved } from "./records";
import { isRequiredWhole, requireFrame, requireRendered } from "./rendered";
import type { Requirement } from "./requirement";
import { requireResolved } from "./resolved";
import { requireKeyRemoved, requireValue } from "./values";
import { isPlainArchive, requireEntries, requireFile, requireFolders } from "./whole-files";
import { requireWholeList } from "./whole-list";

/** More checks than this on one part could not be read, and the task would be to reproduce a file. */
export const MOST_EDITS_PER_PART = 200;

/** What one demonstration shows. */
export interface Findings {
  files: ChangedFile[];
  /** Every change, chosen or not. */
  edits: Edit[];
  requirements: Requirement[];
  /** Files with more changes than get a check. */
  crowded: string[];
}

function requireEdit(edit: Edit, fellows: readonly Edit[], scene: Scene): Requirement {
  if (edit.unit === "runs") return requireFormatting(edit, scene);
  if (edit.kind === "moved") return requireMoved(edit, scene);
  if (isMember(edit)) return edit.kind === "added" ? requireAdded(edit, fellows, scene) : requireRemoved(edit, scene);
  return edit.kind === "removed" ? requireKeyRemoved(edit, scene) : requireValue(edit, scene);
}

/** The cells of the row, in the demonstration's view, that an edit adds a cell to or takes one from. */
function reshapedRow(edit: Edit): Path | undefined {
  const { part, newPath, oldPath = [], otherParent } = edit;
  if (!isMember(edit)) return undefined;
  if (newPath) return isCell(part.view, newPath) ? newPath.slice(0, -1) : undefined;
  return isCell(part.base, oldPath) ? otherParent : undefined;
}

function requirePart(part: PartStudy, edits: readonly Edit[], scene: Scene): Requirement[] {
  if (part.format === "text" && part.entry === "") return requireLines(part, edits, scene);
  if (part.isResolved) return edits.map((edit) => requireResolved(edit, scene) ?? requireEdit(edit, edits, scene));
  const rows = Map.groupBy(edits.filter(reshapedRow), (edit) => pathKey(reshapedRow(edit) ?? []));
  const rowPaths = edits.flatMap((edit) => [reshapedRow(edit)].filter((path) => path !== undefined));
  const rest = edits.filter(
    ({ newPath, otherParent = [] }) => !rowPaths.some((row) => startsWith(newPath ?? otherParent, row)),
  );
  return [
    ...[...rows.values()].map((row) => requireRow(row, reshapedRow(row[0] as Edit) ?? [], part, scene)),
    ...rest.map((edit) => requireEdit(edit, edits, scene)),
  ];
}

/** `choose` says which of the changes are the task. */
export function findRequirements(runs: Runs, scene: Scene, choose = chooseEdits): Findings {
  const files = changedFiles(runs, scene);
  const wholeFiles = [
    ...files.flatMap((file) => [...requireFile(file, runs, scene), ...requireEntries(file, runs, scene)]),
    ...files.flatMap((file) => requireRendered(file, runs, scene)),
    ...requireFolders(runs, scene),
  ];
  const edits = files
    .filter((file) => !isRequiredWhole(file, runs))
    .flatMap((file) => studyFile(file, runs))
    .filter((part) => part.hasBase || !isPlainArchive(part.file.path) || part.entry === "")
    .flatMap((part) => editsOf(part, scene));
  const crowded: string[] = [];
  const chosen = Map.groupBy(
    choose(
      edits,
      scene.prompt,
      wholeFiles.map(({ file }) => file),
    ),
    ({ part }) => part,
  );
  const withinFiles = [...chosen].flatMap(([part, own]) => {
    // In a new file nearly everything is the application's boilerplate; what the prompt states is the content.
    const isNew = part.file.origin === undefined && part.format !== "text";
    const isText = (edit: Edit): boolean =>
      part.entry === "/document" && part.isResolved === true && Boolean(textOf(edit.after));
    const stated = own.filter((edit) => edit.stated.length > 0 || (isNew && isText(edit)));
    const hasStatedContent = [...chosen.values()]
      .flat()
      .some((edit) => edit.part.file === part.file && edit.stated.length > 0);
    const wanted = isNew && part.file.role === "document" && hasStatedContent ? stated : own;
    if (wanted.length <= MOST_EDITS_PER_PART) return requirePart(part, wanted, scene);
    const all = edits.filter((edit) => edit.part === part);
    const whole = requireWholeList(part, wanted, all, scene);
    if (whole) return [whole];
    crowded.push(part.file.path);
    const spread = wanted.filter((_, at) => at % Math.ceil(wanted.length / MOST_EDITS_PER_PART) === 0);
    return requirePart(part, [...new Set([...stated, ...spread])].slice(0, MOST_EDITS_PER_PART), scene);
  });
  const frames = [...new Set(withinFiles.map(({ file }) => file))].flatMap((file) => requireFrame(file, runs));
  const requirements = [...wholeFiles, ...withinFiles.map(withFormulasRespelled), ...frames].filter(
    ({ checks }) => checks.length > 0,
  );
  return { files, edits, requirements, crowded };
}
