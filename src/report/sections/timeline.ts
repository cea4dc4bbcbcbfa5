import type { Stage } from "../../build-format/witness";
import type { CaptureResult } from "../../capture-format/capture";
import type { CapturedWindow } from "../../capture-format/session";
import { counted } from "../../core/counted";
import { type Content, type Html, html } from "../html";
import type { Section } from "../page";
import { duration, fold, portioned, remark } from "../widgets";

const MOST_LANES = 10;
const MOST_MARKS = 200;

const share = (part: number, whole: number): string => `${((100 * part) / Math.max(whole, 1)).toFixed(2)}%`;

const lane = (label: Content, marks: Content): Html =>
  html`<div class="lane"><span>${label}</span><div>${marks}</div></div>`;

function bar(kind: string, label: string, from: number, to: number, end: number): Html {
  const place = `left:${share(from, end)};width:${share(to - from, end)}`;
  return html`<span class="bar ${kind}" style="${place}" title="${label}: ${duration(to - from)}">${label}</span>`;
}

const axis = (end: number): Html =>
  html`<div class="lane axis"><span></span><div>${[0, 0.25, 0.5, 0.75, 1].map((part) => html`<span>${duration(end * part)}</span>`)}</div></div>`;

const windowName = ({ types, class: name }: CapturedWindow): string =>
  types[0] && types[0] !== "normal" ? types[0] : (name ?? "window");

function windowLane(window: CapturedWindow, end: number): Html {
  const { first_seen_ms, last_seen_ms } = window;
  const titles = window.titles.length > 0 ? window.titles.slice(0, MOST_MARKS) : [{ title: "", at_ms: first_seen_ms }];
  const bars = titles.map(({ title, at_ms }, at) =>
    bar(at % 2 === 0 ? "" : "other", title, at_ms, titles[at + 1]?.at_ms ?? last_seen_ms, end),
  );
  return lane(windowName(window), bars);
}

function eventsOf({ session, state }: CaptureResult): Html[] {
  const windowEvents = session.windows.flatMap((window) => [
    ...window.titles.map(({ title, at_ms }, at) => ({
      at_ms,
      what: html`${windowName(window)} ${at === 0 ? "opens as" : "becomes"} <q>${title}</q>`,
    })),
    { at_ms: window.last_seen_ms, what: html`${windowName(window)} is last seen` },
  ]);
  const checkpointEvents = state.checkpoints.map(({ name, at_ms, changes }, at) => ({
    at_ms,
    what: html`checkpoint <b>${name}</b>${at > 0 && `: ${counted(changes.length, "path")} changed`}`,
  }));
  return [...checkpointEvents, ...windowEvents]
    .sort((left, right) => left.at_ms - right.at_ms)
    .map(({ at_ms, what }) => html`<li><span>${duration(at_ms)}</span><span>${what}</span></li>`);
}

export function captureTimelineSection(result: CaptureResult): Section {
  const { windows, duration_ms } = result.session;
  const { checkpoints } = result.state;
  const end = Math.max(duration_ms, checkpoints.at(-1)?.at_ms ?? 0);
  const marked = checkpoints.slice(0, MOST_MARKS);
  const pins = marked.map(
    ({ name, at_ms }, at) => html`<span class="pin" style="left:${share(at_ms, end)}" title="${name}">${at + 1}</span>`,
  );
  const key = marked.map(
    ({ name, changes }, at) =>
      html`<li><span class="pin">${at + 1}</span> ${name} ${at > 0 && html`<small>${counted(changes.length, "path")} changed</small>`}</li>`,
  );
  const events = eventsOf(result);
  const body = [
    html`<div class="chart"><div aria-hidden="true">${windows.slice(0, MOST_LANES).map((window) => windowLane(window, end))}${lane("checkpoints", pins)}${axis(end)}</div><ol class="key">${key}</ol></div>`,
    windows.length > MOST_LANES &&
      remark(`${counted(windows.length - MOST_LANES, "more window")} are in the list below.`),
    fold(
      counted(events.length, "event"),
      portioned(events, 50, (portion) => html`<ol class="events">${portion}</ol>`),
    ),
  ];
  return {
    id: "timeline",
    title: "Timeline",
    lead: "The demonstration: its windows, their titles, and its checkpoints.",
    body,
  };
}

export function stageTimelineSection(stages: readonly Stage[]): Section {
  const end = Math.max(...stages.map(({ timings_ms }) => timings_ms.total), 0);
  const lanes = stages.map(({ name, timings_ms }) => {
    let from = 0;
    const bars = (["boot", "script", "settle", "grade"] as const).map((part) => {
      from += timings_ms[part];
      return (
        timings_ms[part] > 0 &&
        bar(part === "script" || part === "grade" ? "other" : "", part, from - timings_ms[part], from, end)
      );
    });
    return lane(name, bars);
  });
  const body = html`<div class="chart">${lanes}${axis(end)}</div>`;
  return {
    id: "timeline",
    title: "Timeline",
    lead: "Each stage boots the application, plays its script, settles and is graded.",
    body,
  };
}
