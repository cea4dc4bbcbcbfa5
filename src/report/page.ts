import { VERSION } from "../core/version";
import { type Content, type Html, html } from "./html";
import type { Pictures } from "./pictures";
import style from "./style.css" with { type: "text" };
import { SIGNS, type Tone } from "./widgets";

/** How every page begins, by which a file is known to be one. */
export const PAGE_OPENING = '<!doctype html>\n<html lang="en" data-generator="rea report">';

/** The pages have no script, and only an episode's asks for pictures beside it. The browser is told to allow no more. */
const policyOf = ({ kind }: Page): string =>
  `default-src 'none'; img-src ${kind === "episode" ? "'self' file:" : "data:"}; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'`;

export interface Section {
  id: string;
  title: string;
  lead?: Content;
  body: Content;
}

export interface Headline {
  tone: Tone;
  verdict: string;
  explanation: Content;
}

export type Figure = readonly [value: string, label: string];

export interface Page extends Headline {
  kind: "capture" | "witness" | "build" | "index" | "eval" | "episode";
  /** Rules beyond those of every page. */
  style?: string;
  subject: string;
  prompt?: string | undefined;
  /** They stand with the prompt, so that a reader can hold one against the other. */
  goals?: Content;
  choices?: Content;
  /** What went wrong, right below the verdict. */
  problems?: readonly Html[];
  figures: readonly Figure[];
  sections: readonly (Section | undefined)[];
  evidenceId?: string;
  pictures?: Pictures;
}

const THEMES = ["auto", "light", "dark"].map(
  (theme) =>
    html`<label><input type="radio" name="theme" id="theme-${theme}"${theme === "auto" && html` checked`}>${theme}</label>`,
);

function header({
  kind,
  subject,
  tone,
  verdict,
  explanation,
  prompt,
  goals,
  choices,
  problems = [],
  figures,
}: Page): Html {
  return html`<header>
<div class="masthead"><p><b>rea</b> ${kind} <span>${subject}</span></p><div class="themes" role="radiogroup" aria-label="Theme">${THEMES}</div></div>
<div class="verdict ${tone}">
<div class="outcome"><span class="seal" aria-hidden="true">${SIGNS[tone]}</span><div><h1>${verdict}</h1><p>${explanation}</p></div></div>
${problems.length > 0 && html`<ul class="problems">${problems.map((problem) => html`<li>${problem}</li>`)}</ul>`}
${figures.length > 0 && html`<dl class="figures">${figures.map(([value, label]) => html`<div><dt>${label}</dt><dd>${value}</dd></div>`)}</dl>`}
${prompt && html`<div class="brief"><div><blockquote aria-label="The task">${prompt}</blockquote>${choices && goals}</div>${choices || goals}</div>`}
</div>
</header>`;
}

export function renderPage(page: Page): string {
  const sections = page.sections.filter((section) => section !== undefined);
  const links = sections.map(({ id, title }) => html`<a href="#${id}">${title}</a>`);
  const bodies = sections.map(
    ({ id, title, lead, body }) =>
      html`<section id="${id}" aria-labelledby="${id}-title"><h2 id="${id}-title">${title}</h2>${lead && html`<p class="lead">${lead}</p>`}${body}</section>\n`,
  );
  return html`${html([PAGE_OPENING])}
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policyOf(page)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${page.verdict} · ${page.subject} · rea ${page.kind}</title>
<style>${html([style + (page.style ?? "")])}</style>
</head>
<body>
${header(page)}
${links.length > 1 && html`<nav aria-label="Sections">${links}</nav>`}
<main>${bodies}</main>
<footer>Written by rea ${VERSION}. It shows real files and screens, so share it as you would them.${page.evidenceId && html`<br><code>${page.evidenceId}</code>`}</footer>
${page.pictures?.definitions()}
</body>
</html>
`.source;
}
