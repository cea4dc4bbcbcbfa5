import type { RunResult } from "../../episode/run";
import { type Paint, printable } from "../terminal";
import { describeTaskResult } from "./task-result";

export function describeRun(result: RunResult, paint: Paint): string[] {
  return [
    ...result.limitations.map((sentence) => `${paint("yellow", "note:")} ${printable(sentence)}`),
    ...(result.verdict ? describeTaskResult(result, paint) : ["The application ran. The bundle has no task to grade."]),
    ...(result.episode ? [`The episode is in ${printable(result.episode)}.`] : []),
  ];
}
