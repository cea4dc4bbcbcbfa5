import type { ReplayStep } from "../../driver/log/step";
import { keysOf, natureOf, textsOf } from "../probes/nature";
import { type Candidate, enteredIn } from "./candidate";

// An application need not store a default anywhere, but it shows it in the field that the demonstration typed over.

const FIELD_LINE =
  /^\t*\d+ (?:spin button|slider|text|entry|combo box)\b(.*?)(?:, (?:Secondary Actions|States): .*)?$/gm;

/** The name and the value of each field in a window's tree. */
export const fieldsIn = (treeText: string): string[] => [...treeText.matchAll(FIELD_LINE)].map(([, rest = ""]) => rest);

/** The log with a reading of the window before each of the values is entered, and before the keys that clear its field. */
export function logWithReadings(log: readonly ReplayStep[], candidates: readonly Candidate[]): ReplayStep[] {
  const mayClear = (step: ReplayStep | undefined) => step && keysOf(step) && ["edit", "aim"].includes(natureOf(step));
  const startOf = (position: number): number => (mayClear(log[position - 1]) ? startOf(position - 1) : position);
  const enters = (step: ReplayStep) =>
    textsOf(step).some((text) => candidates.some((each) => enteredIn(text, each).length > 0));
  const starts = new Set(log.flatMap((step, position) => (enters(step) ? startOf(position) : [])));
  return log.flatMap((step, position) => {
    const { window, pauseMs, line, input } = step;
    if (!starts.has(position) || input.app === undefined) return step;
    return [
      { operation: "getAppState", input: { app: input.app, captureScreenshot: false }, window, pauseMs, line },
      step,
    ];
  });
}
