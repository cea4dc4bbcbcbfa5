import { xmlText } from "../core/xml-text";
import type { Attempt, EvalResult } from "./summary";
import { labelOf } from "./wording";

/** XML has no way to write most control characters, or half of a surrogate pair. */
const writable = (text: string): string => text.replace(/(?![\t\n])[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "\ufffd");

const seconds = (attempts: readonly Attempt[]): number =>
  attempts.reduce((sum, { duration_ms }) => sum + duration_ms, 0) / 1000;

function totals(attempts: readonly Attempt[]) {
  const count = (wanted: string) => attempts.filter(({ verdict }) => verdict === wanted).length;
  return {
    "@tests": attempts.length,
    "@failures": count("fail"),
    "@errors": count("undecided"),
    "@time": seconds(attempts),
  };
}

function testCase(task: string, attempt: Attempt) {
  const { verdict, reason = "" } = attempt;
  return {
    "@classname": task,
    "@name": `attempt ${attempt.attempt}`,
    "@file": attempt.folder,
    "@time": seconds([attempt]),
    ...(verdict !== "pass" && { [verdict === "fail" ? "failure" : "error"]: { "@message": writable(reason) } }),
  };
}

/** A suite for each task, and a case for each episode. An undecided one is an error. */
export function junitXml({ tasks }: EvalResult): string {
  const testsuite = tasks.map((task) => ({
    "@name": labelOf(task),
    ...totals(task.attempts),
    testcase: task.attempts.map((attempt) => testCase(labelOf(task), attempt)),
  }));
  return xmlText({
    testsuites: { "@name": "rea eval", ...totals(tasks.flatMap(({ attempts }) => attempts)), testsuite },
  });
}
