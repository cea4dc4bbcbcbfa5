import { counted } from "../../core/counted";
import { type FileDiff, isHidden, type PathsDiff } from "../../views/diff/paths";
import { summarizeChanges } from "../../views/wording/changes";
import { type Paint, printable } from "../terminal";
import { type ChangeDisplay, describeChanges } from "./changes";

const FOLDED_SHOWN = 20;

function headline(file: FileDiff, paint: Paint): string {
  const contentWasCompared = file.format !== "binary" || file.change_count > 0 || file.error;
  const facts = contentWasCompared ? [file.status, file.format, summarizeChanges(file, file.status)] : [file.status];
  return `${paint("bold", printable(file.path))}  ${paint("dim", facts.join(" · "))}`;
}

/** Documents matter most, then the hidden files that were edited, then the rest. */
function importanceOf({ path, status }: FileDiff): number {
  if (!isHidden(path) && status !== "rewritten") return 2;
  return status === "modified" ? 1 : 0;
}

/** The files that matter most are shown in detail. Beside them, other hidden files get a line each. */
export function describePathsDiff(diff: PathsDiff, paint: Paint, display: ChangeDisplay): string[] {
  const highest = diff.files.reduce((most, file) => Math.max(most, importanceOf(file)), 0);
  const isFolded = (file: FileDiff): boolean => !display.full && isHidden(file.path) && importanceOf(file) < highest;
  const folded = diff.files.filter(isFolded);
  const detailed = diff.files
    .filter((file) => !isFolded(file))
    .flatMap((file) => [
      headline(file, paint),
      ...describeChanges(file, paint, display).map((line) => `  ${line}`),
      "",
    ]);
  const total =
    diff.files.length === 0
      ? "No differences."
      : `${counted(diff.files.length, "file")} changed, ${diff.unchanged_files} unchanged.`;
  return [
    ...detailed,
    ...(folded.length > 0
      ? [
          paint("dim", "In hidden folders and files (--full shows their changes):"),
          ...folded.slice(0, FOLDED_SHOWN).map((file) => `  ${headline(file, paint)}`),
          ...(folded.length > FOLDED_SHOWN ? [paint("dim", `  … and ${folded.length - FOLDED_SHOWN} more`)] : []),
          "",
        ]
      : []),
    ...diff.limitations.map((limitation) => paint("yellow", printable(limitation))),
    total,
  ];
}
