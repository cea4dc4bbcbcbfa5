import { OUTCOMES, type Outcome, type Stage } from "../build-format/witness";
import { ExitStatus } from "../core/exit-status";

export const EXIT_STATUS_OF: Readonly<Record<Outcome, ExitStatus>> = {
  proven: ExitStatus.done,
  partial: ExitStatus.done,
  undecided: ExitStatus.undecided,
  broken: ExitStatus.verdictFail,
  error: ExitStatus.failed,
};

export function worstOutcome(outcomes: readonly Outcome[]): Outcome {
  return OUTCOMES.findLast((outcome) => outcomes.includes(outcome)) ?? "proven";
}

/** `reasons` are what the stages leave unproven. */
export function outcomeOf(stages: readonly Pick<Stage, "status">[], reasons: readonly string[] = []): Outcome {
  return worstOutcome([
    ...stages.map(({ status }) => (status === "held" ? "proven" : status === "not_run" ? "partial" : status)),
    reasons.length > 0 ? "partial" : "proven",
  ]);
}

/** A stage holds only when rea reaches the expected verdict and the bundle's verifier does not say otherwise. */
export function judge(
  stage: Pick<Stage, "expected" | "verdict" | "verifier" | "checks" | "description">,
): Pick<Stage, "status" | "reason"> {
  const { expected, verdict, verifier, checks, description } = stage;
  const culprit = checks.find((check) => check.verdict === verdict);
  const detail = culprit ? ` ${culprit.id} expected ${culprit.expected}, and found ${culprit.found}.` : "";
  if (verdict === "undecided")
    return { status: "undecided", reason: `It is undecided, which proves nothing:${detail}` };
  if (verdict === "fail" && expected === "pass")
    return { status: "broken", reason: `It fails, and should pass:${detail}` };
  if (verdict !== expected)
    return { status: "broken", reason: `It passes, and should fail.${description ? ` ${description}.` : ""}` };
  if (verifier.status === "agrees" || verifier.status === "not_run") return { status: "held" };
  const status = verifier.status === "error" ? "error" : verifier.verdict === "undecided" ? "undecided" : "broken";
  return { status, reason: verifier.reason };
}
