import type { RunResult } from "../../episode/run";
import { type Paint, printable } from "../terminal";
import { describeLimitations } from "./limitations";
import { describeTaskResult } from "./task-result";

export function describeRun(result: RunResult, paint: Paint): string[] {
  return [
    ...describeLimitations(result.limitations, paint),
    ...(result.verdict ? describeTaskResult(result, paint) : ["The application ran. The bundle has no task to grade."]),
    ...(result.episode ? [`The episode is in ${printable(result.episode)}.`] : []),
  ];
}
