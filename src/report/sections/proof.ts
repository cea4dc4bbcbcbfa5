import { type Outcome, type Stage, VERIFIER_WORDS, type WitnessResult } from "../../build-format/witness";
import type { CheckResult } from "../../checks/result";
import { counted } from "../../core/counted";
import type { Verdict } from "../../core/exit-status";
import { scoreWords } from "../../evaluate/wording";
import { type Html, html } from "../html";
import type { Figure, Headline, Section } from "../page";
import { badge, numeral, type Tone, tally } from "../widgets";

export const HEADLINES: Readonly<Record<Outcome, Headline>> = {
  proven: {
    tone: "good",
    verdict: "Proven",
    explanation: "In the real application, every right solution passed and everything else failed.",
  },
  partial: {
    tone: "warn",
    verdict: "Partly proven",
    explanation: "Every stage that ran held, but that does not prove all of the task.",
  },
  undecided: {
    tone: "warn",
    verdict: "Undecided",
    explanation: "The grader reached no verdict in some stage, which proves nothing.",
  },
  broken: {
    tone: "bad",
    verdict: "Broken",
    explanation: "A stage got the wrong grade. Mend the task before you use it.",
  },
  error: { tone: "bad", verdict: "Stopped by an error", explanation: "Something crashed, so the task is not proven." },
};

const STATUS_TONES: Readonly<Record<Stage["status"], Tone>> = {
  held: "good",
  broken: "bad",
  error: "bad",
  undecided: "warn",
  not_run: "quiet",
};

export const statusBadge = ({ status }: Stage): Html => badge(STATUS_TONES[status], status.replace("_", " "));

export const verdictMark = (verdict: Verdict | null | undefined): Html =>
  html`<span class="mark ${verdict ?? "none"}">${verdict ?? "–"}</span>`;

/** Checks with the members of their groups, each with its depth. */
export function flattened(checks: readonly CheckResult[], depth = 0): { check: CheckResult; depth: number }[] {
  return checks.flatMap((check) => [{ check, depth }, ...flattened(check.checks ?? [], depth + 1)]);
}

/** Every stage that was graded has the same checks in the same order. */
export const checksOf = (stages: readonly Stage[]): CheckResult[] =>
  stages.find(({ checks }) => checks.length > 0)?.checks ?? [];

/** The wrong attempts and probes that were played, and those that the audit made. */
function wrongSolutionFigures({ stages, audit }: WitnessResult): Figure[] {
  const played = stages.filter(({ kind, verdict }) => (kind === "fail" || kind === "probe") && verdict !== null);
  const made = audit?.wrong_solutions ?? { tried: 0, failed: 0 };
  const tried = played.length + made.tried;
  const missed = tried - made.failed - played.filter(({ verdict }) => verdict === "fail").length;
  const [count, noun] = tally(tried, "wrong solution");
  const result = missed > 0 ? `${numeral(missed)} not failed` : tried > 1 ? "all failed" : "failed";
  return [[count, tried > 0 ? `${noun} tried, ${result}` : `${noun} tried`]];
}

export function proofFigures(witness: WitnessResult): Figure[] {
  const { stages } = witness;
  const held = stages.filter(({ status }) => status === "held").length;
  return [
    ...wrongSolutionFigures(witness),
    [`${held} of ${stages.length}`, "stages held"],
    tally(checksOf(stages).length, "check"),
  ];
}

/** Each stage that did not hold, and then whatever else keeps the task from being proven. */
export function stageProblems({ stages, reasons }: WitnessResult): Html[] {
  return [
    ...stages.flatMap((stage, at) =>
      stage.status === "held"
        ? []
        : html`${statusBadge(stage)} <a href="#stage-${at}">${stage.name}</a> ${stage.reason}`,
    ),
    ...reasons.map((reason) => html`${badge("warn", "not proven")} ${reason}`),
  ];
}

export function checksSection({ stages }: WitnessResult): Section {
  const columns = stages.map(({ checks }) => flattened(checks));
  const across = (title: string, cell: (stage: Stage) => Html | string): Html =>
    html`<tr><th scope="row">${title}</th>${stages.map((stage) => html`<td>${cell(stage)}</td>`)}</tr>`;
  const rows = flattened(checksOf(stages)).map(({ check, depth }, at) => {
    const cells = columns.map((column) => {
      const result = column[at]?.check;
      return html`<td title="${result && `Found ${result.found}`}">${verdictMark(result?.verdict)}</td>`;
    });
    return html`<tr><th scope="row" style="--depth:${depth}"><b>${check.id}</b> <small>${check.file ?? check.source}</small><span title="${check.expected}">${check.description ?? check.expected}</span></th>${cells}</tr>`;
  });
  const heads = stages.map(
    ({ name, expected }, at) =>
      html`<th scope="col"><a href="#stage-${at}">${name}</a><small>must ${expected}</small></th>`,
  );
  const goals = stages.find((stage) => stage.goals?.length)?.goals ?? [];
  const totals = [
    ...goals.map(({ description }, at) =>
      across(`Goal: ${description}`, (stage) => verdictMark(stage.goals?.[at]?.verdict)),
    ),
    across("The task", ({ verdict }) => verdictMark(verdict)),
    goals.length > 0 && across("The score", ({ score }) => scoreWords(score)),
    across("The bundle's verify.py", ({ verifier }) => html`<small>${VERIFIER_WORDS[verifier.status]}</small>`),
    across("The stage", statusBadge),
  ];
  return {
    id: "checks",
    title: "Checks against stages",
    lead: `${counted(stages.length, "stage")}, each a fresh start of the application. A stage holds when the task gets the verdict that it must.`,
    body: html`<div class="matrix" tabindex="0" role="group" aria-labelledby="checks-title"><table><colgroup><col>${stages.map(({ status }) => html`<col class="${status}">`)}</colgroup><thead><tr><th scope="col">Check</th>${heads}</tr></thead><tbody>${rows}</tbody><tfoot>${totals}</tfoot></table></div>`,
  };
}
