import type { CheckResult, TaskResult } from "../../checks/result";
import type { Verdict } from "../../core/exit-status";
import { type Paint, printable, type Style } from "../terminal";

const STYLES: Readonly<Record<Verdict, Style>> = { pass: "green", fail: "red", undecided: "yellow" };

function describeCheck(check: CheckResult, paint: Paint): string[] {
  const subject = check.file ?? check.source;
  const file = subject === undefined ? "" : `  ${paint("cyan", printable(subject))}`;
  const details = [
    ...(check.description === undefined ? [] : [paint("dim", printable(check.description))]),
    `${paint("dim", "expected")}  ${printable(check.expected)}`,
    `${paint("dim", "found")}     ${printable(check.found)}`,
    ...(check.checks ?? []).flatMap((inner) => describeCheck(inner, paint)),
  ];
  return [
    `${paint(STYLES[check.verdict], check.verdict)}  ${paint("bold", printable(check.id))}${file}`,
    ...details.map((line) => `      ${line}`),
  ];
}

/** Rounded down, so that only a pass reads as 1. */
export const describeScore = (score: number | null): string =>
  score === null ? "no score" : `score ${Math.floor(score * 100 + 1e-9) / 100}`;

export function describeTaskResult(result: TaskResult, paint: Paint): string[] {
  const passed = result.checks.filter((check) => check.verdict === "pass").length;
  const verdict = paint(STYLES[result.verdict], result.verdict.toUpperCase());
  const goals = result.goals.map(
    ({ id, description, verdict }) =>
      `${paint(STYLES[verdict], verdict)}  goal ${paint("bold", printable(id))}  ${printable(description)}`,
  );
  const score = goals.length > 0 ? `, ${describeScore(result.score)}` : "";
  // What did not pass comes last, so that it is still on the screen.
  const checks = result.checks.toSorted(
    (left, right) => Number(left.verdict !== "pass") - Number(right.verdict !== "pass"),
  );
  return [
    ...checks.flatMap((check) => describeCheck(check, paint)),
    "",
    ...(goals.length > 0 ? [...goals, ""] : []),
    `${verdict}  ${printable(result.task)}: ${passed} of ${result.checks.length} checks pass${score}`,
  ];
}
