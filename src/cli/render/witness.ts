import { type Outcome, type Stage, VERIFIER_WORDS, type WitnessResult } from "../../build-format/witness";
import type { Evidence } from "../../core/evidence";
import { type Paint, printable, printableLines, type Style, table } from "../terminal";
import { describeAudit } from "./audit";
import { describeLimitations } from "./limitations";

const STATUS_STYLES: Readonly<Record<Stage["status"], Style>> = {
  held: "green",
  broken: "red",
  error: "red",
  undecided: "yellow",
  not_run: "dim",
};

const OUTCOME_WORDS: Readonly<Record<Outcome, [Style, string, string]>> = {
  proven: ["green", "PROVEN", "every stage holds"],
  partial: ["yellow", "PARTIAL", "no stage is broken, but not everything is proven"],
  undecided: ["yellow", "UNDECIDED", "a stage could not be decided"],
  broken: ["red", "BROKEN", "a stage does not hold"],
  error: ["red", "ERROR", "something could not be run to its end"],
};

export function describeOutcome(outcome: Outcome, name: string, paint: Paint): string {
  const [style, word, meaning] = OUTCOME_WORDS[outcome];
  return `${paint(style, word)}  ${printable(name)}: ${meaning}`;
}

export function describeStages({ stages, audit, reasons: unproven }: WitnessResult, paint: Paint): string[] {
  const header = ["stage", "expected", "verdict", "score", "verify.py", "", "time"].map((word) => paint("dim", word));
  const rows = stages.map((stage) => [
    printable(stage.name),
    stage.expected,
    stage.verdict ?? "-",
    typeof stage.score === "number" ? String(Number(stage.score.toFixed(2))) : "-",
    VERIFIER_WORDS[stage.verifier.status],
    paint(STATUS_STYLES[stage.status], stage.status.replace("_", " ")),
    stage.status === "not_run" ? "" : `${(stage.timings_ms.total / 1000).toFixed(1)} s`,
  ]);
  const reasons = stages.flatMap(({ name, reason, error }) =>
    reason
      ? `${paint("bold", printable(name))}: ${printableLines(error ? `${reason}\n${error.remediation}` : reason)}`
      : [],
  );
  const probes = stages.flatMap(({ name, description, reason }) =>
    description && !reason ? paint("dim", printable(`${name}: ${description}.`)) : [],
  );
  return [
    ...table([header, ...rows]),
    ...probes,
    ...reasons,
    ...(audit ? describeAudit(audit, paint) : []),
    ...unproven.map((sentence) => `${paint("yellow", "not proven:")} ${printable(sentence)}`),
  ];
}

export function describeWitness(
  { normalized_result: result, limitations }: Evidence<WitnessResult>,
  paint: Paint,
): string[] {
  return [
    "",
    ...describeStages(result, paint),
    ...describeLimitations(limitations, paint),
    "",
    describeOutcome(result.outcome, result.task.name, paint),
  ];
}
