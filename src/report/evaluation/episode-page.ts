import type { EpisodeFile } from "../../bundle/episode-file";
import type { ScreenSize } from "../../core/screen-size";
import type { Part, Trajectory, TrajectoryStep } from "../../episode/trajectory";
import { STOP_WORDS, scoreWords } from "../../evaluate/wording";
import { type Html, html } from "../html";
import type { Headline, Page, Section } from "../page";
import { flattened, verdictMark } from "../sections/proof";
import { bulleted, duration, fold, remark, tally } from "../widgets";
import style from "./style.css" with { type: "text" };

const QUOTED_CHARACTERS = 20_000;
const RING_RADIUS = 16;
const HEADLINES = {
  pass: { tone: "good", verdict: "Passed" },
  fail: { tone: "bad", verdict: "Failed" },
  undecided: { tone: "warn", verdict: "Undecided" },
} as const;

const partsOf = ({ message, observation }: TrajectoryStep): Part[] =>
  observation?.results[0].content ?? (Array.isArray(message) ? message : []);

/** The screen after a step. */
export const pictureOf = (step: TrajectoryStep): string | undefined =>
  partsOf(step).flatMap((part) => (part.type === "image" ? part.source.path : []))[0];

function screen(picture: string | undefined, points: readonly [number, number][], size: ScreenSize): Html {
  if (!picture) return remark("No picture could be taken.");
  const { width, height } = size;
  const rings = points.map(
    ([x, y]) => html`<circle cx="${x}" cy="${y}" r="${RING_RADIUS}"/><circle cx="${x}" cy="${y}" r="1"/>`,
  );
  const path = points.length > 1 && html`<polyline points="${points.join(" ")}" stroke-dasharray="8 8"/>`;
  return html`<div class="screen" style="--ratio:${width / height}"><img src="./${picture}" loading="lazy" width="${width}" height="${height}" alt="The screen"><svg viewBox="0 0 ${width} ${height}" aria-hidden="true">${path}${rings}</svg></div>`;
}

function callOf({ tool_calls }: TrajectoryStep): string {
  const { function_name: name = "", arguments: input = {} } = tool_calls?.[0] ?? {};
  const { action, ...rest } = input as Record<string, unknown>;
  const [verb, fields] = name === "computer" && typeof action === "string" ? [action, rest] : [name, input];
  return `${verb} ${Object.keys(fields).length > 0 ? JSON.stringify(fields) : ""}`.slice(0, QUOTED_CHARACTERS);
}

function stepsSection({ steps: [first, ...steps] }: Trajectory, size: ScreenSize): Section {
  const count = steps.length;
  const views: Html[] = [];
  const view = (title: string, call: string, body: Html): void => {
    const at = views.length + 1;
    const link = (to: number, text: string, key: string) =>
      to >= 1 && to <= count + 1
        ? html`<a href="#step-${to}" accesskey="${key}">${text}</a>`
        : html`<span class="none">${text}</span>`;
    views.push(
      html`<div class="step" id="step-${at}"><p>${link(at - 1, "Previous", "p")} ${link(at + 1, "Next", "n")} <b>${title}</b> <code title="${call}">${call}</code></p>${body}</div>`,
    );
  };
  let before = first && pictureOf(first);
  for (const [index, step] of steps.entries()) {
    const answer = partsOf(step).flatMap((part) => (part.type === "text" ? part.text : []))[0];
    const answered =
      answer &&
      fold("The answer", html`<pre>${answer.slice(0, QUOTED_CHARACTERS)}</pre>`, answer.startsWith('{"error"'));
    view(
      `Step ${index + 1} of ${count}`,
      callOf(step),
      html`${screen(before, step.extra?.points ?? [], size)}${answered}`,
    );
    before = pictureOf(step) ?? before;
  }
  view("At the end", "", screen(before, [], size));
  const list = steps.map(
    (step, index) => html`<a href="#step-${index + 1}">${index + 1}</a> <code>${callOf(step).slice(0, 200)}</code>`,
  );
  return {
    id: "steps",
    title: "Steps",
    lead: "Each action is shown on the screen before it, with a ring where the pointer went.",
    body: html`<div class="steps">${views}</div>${count > 0 && fold("All steps", bulleted(list))}`,
  };
}

function gradeSection({ grade }: EpisodeFile): Section | undefined {
  if (!grade) return undefined;
  const goals = grade.goals.map(
    ({ description, verdict }) =>
      html`<tr><td>${verdictMark(verdict)}</td><th scope="row" colspan="2"><b>${description}</b></th></tr>`,
  );
  const checks = flattened(grade.checks).map(
    ({ check }) =>
      html`<tr><td>${verdictMark(check.verdict)}</td><th scope="row">${check.description ?? check.expected}<br><small>${check.id} ${check.file}</small></th><th>${check.verdict !== "pass" && `Found ${check.found}`}</th></tr>`,
  );
  return {
    id: "grade",
    title: "Goals and checks",
    body: html`<table class="rates"><tbody>${goals}${checks}</tbody></table>`,
  };
}

function headlineOf({ grade, error, stopped_by, ending }: EpisodeFile): Headline {
  const said = ending?.status === "infeasible" ? " It said that the task cannot be done." : "";
  const answered = ending?.answer === undefined ? "" : ` Its answer: ${ending.answer.slice(0, QUOTED_CHARACTERS)}`;
  const explanation = error?.message ?? `${stopped_by ? `The agent ${STOP_WORDS[stopped_by]}.` : ""}${said}${answered}`;
  return { ...HEADLINES[grade?.verdict ?? "undecided"], explanation };
}

export function episodePage(name: string, episode: EpisodeFile, trajectory: Trajectory, size: ScreenSize): Page {
  const { grade, prompt, steps, timings_ms, agent_error } = episode;
  return {
    kind: "episode",
    subject: name,
    style,
    ...headlineOf(episode),
    prompt,
    problems: [agent_error, grade?.application_error?.message].flatMap((problem) => (problem ? html`${problem}` : [])),
    figures: [[scoreWords(grade?.score), "score"], tally(steps, "step"), [duration(timings_ms.work), "of work"]],
    sections: [stepsSection(trajectory, size), gradeSection(episode)],
  };
}
