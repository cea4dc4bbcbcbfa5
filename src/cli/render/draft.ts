import { type Check, isGroup } from "../../checks/task/check-schema";
import { expectationOf } from "../../checks/wording";
import type { Choice } from "../../draft/choices";
import type { DraftResult } from "../../draft/draft-task";
import { type Paint, printable } from "../terminal";
import { describeAudit } from "./audit";

function describeCheck(check: Check, indent: string, paint: Paint): string[] {
  if (!isGroup(check))
    return [`${indent}${paint("cyan", printable(check.source ?? check.file))}: ${printable(expectationOf(check))}`];
  const heading =
    check.kind === "any_file"
      ? `of the files ${printable(check.file)}, ${check.equals ?? "one"} where:`
      : check.kind === "any_of"
        ? "one of:"
        : "all of:";
  return [indent + heading, ...check.checks.flatMap((inner) => describeCheck(inner, `${indent}  `, paint))];
}

const MOST_CHOICES_SHOWN = 12;

/** Those that are held come first, since each may fail a right solution. */
function describeChoices(choices: readonly Choice[], paint: Paint): string[] {
  if (choices.length === 0) return [];
  const shown = choices.toSorted((left, right) => Number(right.held) - Number(left.held)).slice(0, MOST_CHOICES_SHOWN);
  const rest = choices.length - shown.length;
  return [
    "",
    `${paint("bold", "Choices")} (flip one with --free ID or --hold ID):`,
    ...shown.map(
      ({ id, held, description }) =>
        `  ${held ? "held" : "free"}  ${printable(description)}  ${paint("cyan", printable(id))}`,
    ),
    ...(rest > 0 ? [`  and ${rest} more, which --json lists`] : []),
  ];
}

export function describeDraft({ task, notes, choices, audit }: DraftResult, nextStep: string, paint: Paint): string[] {
  const noted =
    notes.length > 0 ? ["", paint("bold", "Notes:"), ...notes.map(({ message }) => `  - ${printable(message)}`)] : [];
  if (!task) return [paint("yellow", "No task could be drafted."), ...noted];
  return [
    `${paint("bold", printable(task.name))}: ${printable(task.prompt)}`,
    ...(task.goals ?? []).flatMap(({ id, description }) => [
      "",
      `${paint("bold", `${id}:`)} ${printable(description)}`,
    ]),
    "",
    paint("bold", "Checks:"),
    ...task.checks.flatMap((check) => describeCheck(check, "  ", paint)),
    ...describeChoices(choices, paint),
    ...(audit ? ["", ...describeAudit(audit, paint)] : []),
    ...noted,
    "",
    printable(nextStep),
  ];
}
