import type { Stage, WitnessResult } from "../../build-format/witness";
import type { Job } from "../../core/progress";
import { type Content, type Html, html } from "../html";
import type { Section } from "../page";
import type { Pictures } from "../pictures";
import { duration, fold, remark } from "../widgets";
import { homeChanges } from "./changed-files";
import { Diffs } from "./diffs";
import { flattened, statusBadge, verdictMark } from "./proof";

const PURPOSES: Readonly<Record<Stage["kind"], string>> = {
  seed: "nothing is done",
  open_and_close: "the application is only opened and closed",
  solution: "the demonstration",
  pass: "another right solution",
  fail: "a wrong attempt",
  probe: "the demonstration with steps left out",
  reset: "a reset after the solution",
};

export function screensSection(pair: Html | undefined): Section | undefined {
  return pair && { id: "screens", title: "Before and after", body: pair };
}

/** How a stage's home differs from the seed's. Undefined unless both were kept. */
export function changesInStage(
  folder: string,
  { stages }: WitnessResult,
  stage: Stage | undefined,
  diffs: Diffs,
  job: Pick<Job, "progress">,
): Content {
  const seed = stages.find(({ kind }) => kind === "seed");
  if (!seed?.home || !stage?.home || stage === seed) return undefined;
  return homeChanges(folder, [seed.home, stage.home], diffs, job);
}

function findings({ checks }: Stage): Content {
  const rows = flattened(checks).map(
    ({ check, depth }) =>
      html`<tr><th scope="row" style="--depth:${depth}">${check.id}</th><td>${verdictMark(check.verdict)}</td><td>${check.expected}</td><td>${check.found}</td></tr>`,
  );
  const heads = ["Check", "Verdict", "Expected", "Found"].map((title) => html`<th scope="col">${title}</th>`);
  return (
    rows.length > 0 && html`<table class="findings"><thead><tr>${heads}</tr></thead><tbody>${rows}</tbody></table>`
  );
}

/** A stage that did not hold is open, and also shows what it changed. */
export function stagesSection(
  folder: string,
  witness: WitnessResult,
  pictures: Pictures,
  job: Pick<Job, "progress">,
): Section {
  const diffs = new Diffs();
  const entries = witness.stages.map((stage, at) => {
    const isAmiss = stage.status !== "held";
    const title = html`${statusBadge(stage)} <b>${stage.name}</b> <small>${stage.description ?? PURPOSES[stage.kind]} · must ${stage.expected} · ${duration(stage.timings_ms.total)}</small>`;
    // A link to an element inside a closed fold opens the fold.
    const body = html`<div class="stage" id="stage-${at}">${[
      stage.reason && html`<p>${stage.reason}</p>`,
      stage.error && remark(stage.error.remediation),
      findings(stage),
      isAmiss && changesInStage(folder, witness, stage, diffs, job),
      pictures.pair(folder, stage),
    ]}</div>`;
    return html`<li>${fold(title, body, isAmiss && stage.status !== "not_run")}</li>`;
  });
  return { id: "stages", title: "Stages", body: html`<ul class="files">${entries}</ul>` };
}
