import type { RecipeBuild } from "../../build-format/build";
import { OUTCOMES, type Outcome } from "../../build-format/witness";
import { counted } from "../../core/counted";
import { folderTree } from "../../host/folder-tree";
import { worstOutcome } from "../../witness/outcome";
import { type Html, html } from "../html";
import type { Figure, Page } from "../page";
import { Pictures } from "../pictures";
import { readScreenshot } from "../screenshot";
import { HEADLINES } from "../sections/proof";
import { badge } from "../widgets";
import { buildFigures } from "./build";

export interface IndexEntry {
  name: string;
  outcome: Outcome;
  problem?: string | undefined;
  /** With the path of its page from the index. Absent for a recipe that was refused, or whose build cannot be read. */
  built?: { build: RecipeBuild; folder: string; page: string };
}

/** The first thing that went wrong in a build. */
export function problemOf({ error, witness }: RecipeBuild): string | undefined {
  const ofStages = witness?.stages.flatMap(({ name, reason }) => (reason ? `${name}: ${reason}` : []));
  return error?.message ?? ofStages?.[0] ?? witness?.reasons[0];
}

/** Beyond this many builds, thumbnails would make the index slow to open. */
const MOST_THUMBNAILS = 100;

const linkTo = (path: string): string => `./${path.toWellFormed().split("/").map(encodeURIComponent).join("/")}`;

function card({ name, outcome, problem, built }: IndexEntry, pictures: Pictures | undefined): Html {
  const { tone, verdict } = HEADLINES[outcome];
  const lastScreen = built?.build.runs.find(({ kind }) => kind === "demonstration")?.screenshots.after;
  const screenshot = pictures && built && readScreenshot(folderTree(built.folder), lastScreen);
  const prompt = built?.build.witness?.task.prompt;
  const figures = built ? buildFigures(built.build).map((figure) => figure.join(" ")) : [];
  return html`<li>${screenshot && pictures?.image(screenshot, screenshot.content, `The screen after the demonstration of ${name}`)}<div>
<h3>${built ? html`<a href="${linkTo(built.page)}">${name}</a>` : name} ${badge(tone, verdict)}</h3>
${prompt && html`<p>${prompt}</p>`}${problem && html`<p class="problem">${problem}</p>`}
<small>${figures.join(" · ")}</small></div></li>`;
}

export function indexPage(subject: string, entries: readonly IndexEntry[]): Page {
  const pictures = new Pictures();
  const outcomes = entries.map(({ outcome }) => outcome);
  const countOf = (outcome: string): number => outcomes.filter((each) => each === outcome).length;
  const rank = ({ outcome }: IndexEntry): number => OUTCOMES.indexOf(outcome);
  const cards = entries
    .toSorted((left, right) => rank(right) - rank(left))
    .map((entry, at) => card(entry, at < MOST_THUMBNAILS ? pictures : undefined));
  const unproven = entries.length - countOf("proven");
  return {
    kind: "index",
    subject,
    tone: HEADLINES[worstOutcome(outcomes)].tone,
    verdict: `${countOf("proven")} of ${counted(entries.length, "build")} proven`,
    explanation: unproven > 0 ? "Those that need your attention come first." : HEADLINES.proven.explanation,
    figures:
      unproven > 0
        ? OUTCOMES.filter(countOf).map(
            (outcome): Figure => [String(countOf(outcome)), HEADLINES[outcome].verdict.toLowerCase()],
          )
        : [],
    sections: [{ id: "builds", title: "Builds", body: html`<ul class="cards">${cards}</ul>` }],
    pictures,
  };
}
