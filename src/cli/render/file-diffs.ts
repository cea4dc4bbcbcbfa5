import { counted } from "../../core/counted";
import { type FileDiff, isHidden, type PathsDiff } from "../../views/diff-paths";
import { summarizeChanges } from "../../views/wording/changes";
import { type Paint, printable } from "../terminal";
import { type ChangeDisplay, describeChanges } from "./changes";

const headline = (file: FileDiff, paint: Paint): string =>
  `${paint("bold", printable(file.path))}  ${paint("dim", `${file.status} · ${file.format} · ${summarizeChanges(file)}`)}`;

/** Documents come first and in detail. Beside them, hidden files get a line each. */
export function describePathsDiff(diff: PathsDiff, paint: Paint, display: ChangeDisplay): string[] {
  const hasDocument = diff.files.some((file) => !isHidden(file.path) && file.status !== "rewritten");
  const isFolded = (file: FileDiff): boolean => !display.full && hasDocument && isHidden(file.path);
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
          ...folded.map((file) => `  ${headline(file, paint)}`),
          "",
        ]
      : []),
    ...diff.limitations.map((limitation) => paint("yellow", printable(limitation))),
    total,
  ];
}
