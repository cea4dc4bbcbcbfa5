import type { ActionOutcome } from "../../driver/acting/define-action";
import type { DriverErrorJson } from "../../driver/errors";
import type { AppState } from "../../driver/observing/app-state";
import type { Capabilities } from "../../driver/operations/capabilities";
import type { ResultOf } from "../../driver/operations/table";
import { type Paint, printable, table } from "../terminal";

interface State extends Partial<Pick<AppState, "context" | "snapshot" | "issues">> {
  screenshot?: { width: number; height: number; data?: string; path?: string } | null;
}

/** Any operation's result or error. */
export interface Answer extends State, Partial<ResultOf<"listApps"> & ResultOf<"listWindows">> {
  error?: DriverErrorJson;
  outcome?: ActionOutcome;
  freshState?: State;
  operations?: Capabilities["operations"];
  permissions?: Record<string, string>;
  status?: string;
  waitedMs?: number;
}

function describeProblem({ code, message, remediation }: DriverErrorJson, label: string): string[] {
  return [`${label} (${code}): ${printable(message)}`, printable(remediation)];
}

function describeOutcome(outcome: ActionOutcome, paint: Paint): string[] {
  if (outcome.state === "verified") return [`${paint("green", "verified")}: the effect was read back`];
  if (outcome.state === "indeterminate") return [`${paint("yellow", "indeterminate")}: ${printable(outcome.reason)}`];
  return outcome.state === "failed" ? describeProblem(outcome.error, paint("red", "failed")) : [];
}

function describeState({ snapshot, screenshot, context, issues = [] }: State, paint: Paint): string[] {
  const lines: string[] = [];
  if (snapshot) {
    lines.push(paint("bold", printable(`${snapshot.app.name}: ${snapshot.window.title}`)));
    lines.push(
      ...snapshot.treeText
        .split("\n")
        .filter(Boolean)
        .map((line) => printable(line.replaceAll("\t", "  "))),
    );
  }
  if (screenshot?.path) lines.push(`Wrote ${printable(screenshot.path)} (${screenshot.width}×${screenshot.height}).`);
  else if (screenshot && !snapshot) lines.push("Add --screenshot-output FILE to keep the picture.");
  lines.push(...issues.flatMap((issue) => describeProblem(issue, paint("yellow", "note"))));
  if (context && snapshot?.elementCount)
    lines.push(paint("dim", `Next: rea computer click --context ${context.token} --element-index N`));
  return lines;
}

export function describeAnswer(answer: Answer, paint: Paint): string[] {
  const { error, outcome, apps, windows, operations, permissions, status, waitedMs } = answer;
  const rows = (head: string[], body: (string | number)[][]): string[] =>
    table([head.map((cell) => paint("bold", cell)), ...body.map((row) => row.map((cell) => printable(String(cell))))]);
  const windowRow = ({ index, id, title, bounds, ...flags }: NonNullable<typeof windows>[number]) => [
    index,
    id,
    `${bounds.width}×${bounds.height} at ${bounds.x},${bounds.y}`,
    (["active", "modal", "minimized"] as const).filter((state) => flags[state]).join(", "),
    title,
  ];
  return [
    ...(status ? [paint("bold", status)] : []),
    ...(error ? describeProblem(error, paint("red", "error")) : []),
    ...(outcome ? describeOutcome(outcome, paint) : []),
    ...(waitedMs === undefined ? [] : [`Waited ${waitedMs} ms.`]),
    ...(apps
      ? rows(
          ["PID", "NAME", "ID"],
          apps.map(({ pid, name, id }) => [pid, name, id]),
        )
      : []),
    ...(windows ? rows(["INDEX", "ID", "PLACE", "STATE", "TITLE"], windows.map(windowRow)) : []),
    ...(operations
      ? rows(
          ["OPERATION", "WORKS"],
          Object.entries(operations).map(([name, works]) => [name, works ? "yes" : "no"]),
        )
      : []),
    ...(permissions ? rows(["PERMISSION", "STATE"], Object.entries(permissions)) : []),
    ...describeState(answer.freshState ?? answer, paint),
  ];
}
