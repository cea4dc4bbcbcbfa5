import { type Check, isGroup } from "../../checks/task/schema";
import { expectationOf } from "../../checks/wording";
import type { DraftResult } from "../../draft/draft-task";
import { type Paint, printable } from "../terminal";
import { describeAudit } from "./audit";

function describeCheck(check: Check, indent: string, paint: Paint): string[] {
  if (!isGroup(check)) return [`${indent}${paint("cyan", printable(check.file))}: ${printable(expectationOf(check))}`];
  const heading =
    check.kind === "any_file"
      ? `of the files ${printable(check.file)}, ${check.equals} where:`
      : check.kind === "any_of"
        ? "one of:"
        : "all of:";
  return [indent + heading, ...check.checks.flatMap((inner) => describeCheck(inner, `${indent}  `, paint))];
}

export function describeDraft({ task, notes, audit }: DraftResult, nextStep: string, paint: Paint): string[] {
  const noted =
    notes.length > 0 ? ["", paint("bold", "Notes:"), ...notes.map(({ message }) => `  - ${printable(message)}`)] : [];
  if (!task) return [paint("yellow", "No task could be drafted."), ...noted];
  return [
    `${paint("bold", printable(task.name))}: ${printable(task.prompt)}`,
    ...task.checks.flatMap((check) => describeCheck(check, "  ", paint)),
    ...(audit ? ["", ...describeAudit(audit, paint)] : []),
    ...noted,
    "",
    printable(nextStep),
  ];
}
