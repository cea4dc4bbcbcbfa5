import { counted } from "../../core/counted";
import type { Evidence } from "../../core/evidence";
import type { Rate } from "../../evaluate/statistics";
import type { Attempt, EvalResult, TaskSummary } from "../../evaluate/summary";
import { caveatsOf, intervalWords, labelOf, percent, scoreWords, unfairnessWords } from "../../evaluate/wording";
import { type Html, html } from "../html";
import type { Figure, Page, Section } from "../page";
import { badge, bulleted, numeral, portioned, SIGNS, tally } from "../widgets";
import style from "./style.css" with { type: "text" };

export const EPISODE_PAGE = "episode.html";
const TONES = { pass: "good", fail: "bad", undecided: "warn" } as const;
const SHOWN = { tasks: 100, attempts: 32 };

function attemptLinks(attempts: readonly Attempt[]): Html {
  const links = attempts.map(
    ({ attempt, folder, verdict }) =>
      html`<a class="${verdict}" href="./${folder}/${EPISODE_PAGE}" title="${verdict}">${SIGNS[TONES[verdict]]} ${attempt}</a>`,
  );
  return portioned(links, SHOWN.attempts, (portion) => html`<div class="attempts">${portion}</div>`);
}

function rateCells(passed: number, decided: number, rate: Rate): Html {
  if (rate.rate === null || !rate.interval) return html`<td>–</td><td></td>`;
  const [from, to, at] = [...rate.interval, rate.rate].map((share) => `${(share * 100).toFixed(1)}%`);
  return html`<td><b>${percent(rate.rate)}</b> <small>${passed} of ${decided}</small></td><td><span class="interval" style="--from:${from};--to:${to};--at:${at}"><i></i><b></b></span><small>${intervalWords(rate)}</small></td>`;
}

function taskRows(task: TaskSummary): Html {
  const decided = task.episodes - task.undecided;
  const goals = task.goals.length > 1 || task.goals[0]?.passed !== task.passed ? task.goals : [];
  return html`<tbody><tr><th scope="row"><b title="${task.bundle}">${labelOf(task)}</b> ${task.looks_unfair.length > 0 && badge("warn", "looks unfair")}<br><small>${task.prompt}</small>${attemptLinks(task.attempts)}</th>${rateCells(task.passed, decided, task)}<td>${scoreWords(task.mean_score)}</td></tr>
${goals.map((goal) => html`<tr class="goal"><th scope="row">${goal.description}</th>${rateCells(goal.passed, decided, goal)}<td></td></tr>`)}</tbody>`;
}

function tasksSection({ tasks }: EvalResult): Section {
  const rows = tasks.toSorted((left, right) => (left.rate ?? -1) - (right.rate ?? -1)).map(taskRows);
  const table = (portion: readonly Html[]) =>
    html`<table class="rates"><thead><tr><th scope="col">Task, episodes and goals</th><th scope="col">Passed</th><th scope="col">95% interval</th><th scope="col">Mean score</th></tr></thead>${portion}</table>`;
  const lead = "The hardest come first. Each number opens its episode, step by step.";
  return { id: "tasks", title: "Tasks", lead, body: portioned(rows, SHOWN.tasks, table) };
}

function familiesSection({ families }: EvalResult): Section | undefined {
  if (!families) return undefined;
  const rows = families.map(
    (family) =>
      html`<tbody><tr><th scope="row"><b title="${family.bundle}">${family.name}</b><br><small>${counted(family.variants, "variant")}</small></th>${rateCells(family.passed, family.episodes - family.undecided, family)}<td>${scoreWords(family.mean_score)}</td></tr></tbody>`,
  );
  const body = html`<table class="rates"><thead><tr><th scope="col">Family</th><th scope="col">Passed</th><th scope="col">95% interval</th><th scope="col">Mean score</th></tr></thead>${rows}</table>`;
  return { id: "families", title: "Families", lead: "The episodes of all variants of a task, taken together.", body };
}

function unfairSection({ tasks }: EvalResult): Section | undefined {
  const items = tasks.flatMap(({ name, variant, looks_unfair, attempts }) =>
    looks_unfair.map((each) => {
      const failed = new Set(each.attempts);
      return html`<b>${labelOf({ name, variant })}</b>: ${unfairnessWords(each)}${attemptLinks(attempts.filter(({ attempt }) => failed.has(attempt)))}`;
    }),
  );
  const lead =
    "These episodes met every goal. Look at them: if they are right, free the place or state it in the prompt. After a mended task is exported, the same command grades them again.";
  return items.length > 0 ? { id: "unfair", title: "Tasks that look unfair", lead, body: bulleted(items) } : undefined;
}

function passAtKSection({ pass_at_k }: EvalResult): Section | undefined {
  const rates = Object.entries(pass_at_k);
  if (rates.length < 2) return undefined;
  const body = html`<dl class="figures">${rates.map(([k, rate]) => html`<div><dt>pass@${k}</dt><dd>${percent(rate)}</dd></div>`)}</dl>`;
  const lead = "The chance that at least one of k attempts at a task passes, as a mean over the tasks.";
  return { id: "pass-at-k", title: "With several attempts", lead, body };
}

export function summaryPage({
  subject,
  normalized_result: result,
  limitations,
  evidence_id,
}: Evidence<EvalResult>): Page {
  const { episodes, passed, undecided, missing, rate, tasks } = result;
  const figures: Figure[] = [
    tally(tasks.length, "task"),
    tally(episodes, "episode"),
    [scoreWords(result.mean_score), "mean score"],
  ];
  return {
    kind: "eval",
    subject: subject.name,
    style,
    tone: undecided + missing > 0 ? "warn" : "quiet",
    verdict: rate === null ? "No episode has a verdict" : `${percent(rate)} passed`,
    explanation:
      rate !== null &&
      `${numeral(passed)} of ${counted(episodes - undecided, "episode")}. On these tasks, the 95% interval is ${intervalWords(result)}.`,
    problems: [...caveatsOf(result), ...limitations].map((sentence) => html`${sentence}`),
    figures,
    sections: [unfairSection(result), familiesSection(result), passAtKSection(result), tasksSection(result)],
    evidenceId: evidence_id,
  };
}
