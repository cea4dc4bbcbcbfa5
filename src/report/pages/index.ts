import { counted } from "../../core/counted";
import { folderTree } from "../../host/folder-tree";
import type { RecipeBuild } from "../../witness/build-schema";
import { worstOutcome } from "../../witness/outcome";
import { OUTCOMES } from "../../witness/schema";
import { type Html, html } from "../html";
import type { Figure, Page } from "../page";
import { Pictures } from "../pictures";
import { readScreenshot } from "../screenshot";
import { HEADLINES } from "../sections/proof";
import { badge } from "../widgets";
import { buildFigures } from "./build";

export interface IndexEntry {
  build: RecipeBuild;
  /** The build's folder, and the path of its page from the index. Absent for a recipe that was refused. */
  place?: { folder: string; page: string };
}

/** Beyond this many builds, thumbnails would make the index slow to open. */
const MOST_THUMBNAILS = 100;

const linkTo = (path: string): string => `./${path.toWellFormed().split("/").map(encodeURIComponent).join("/")}`;

function card({ build, place }: IndexEntry, pictures: Pictures | undefined): Html {
  const { tone, verdict } = HEADLINES[build.outcome];
  const lastScreen = build.runs.find(({ kind }) => kind === "demonstration")?.screenshots.after;
  const screenshot = pictures && place && readScreenshot(folderTree(place.folder), lastScreen);
  const problem =
    build.error?.message ??
    build.witness?.stages.flatMap(({ name, reason }) => (reason ? `${name}: ${reason}` : []))[0];
  return html`<li>${screenshot && pictures?.image(screenshot, screenshot.content, `The screen after the demonstration of ${build.name}`)}<div>
<h3>${place ? html`<a href="${linkTo(place.page)}">${build.name}</a>` : build.name} ${badge(tone, verdict)}</h3>
<p>${build.witness?.task.prompt}</p>${problem && html`<p class="problem">${problem}</p>`}
<small>${
    place &&
    buildFigures(build)
      .map((figure) => figure.join(" "))
      .join(" · ")
  }</small></div></li>`;
}

export function indexPage(subject: string, entries: readonly IndexEntry[]): Page {
  const pictures = new Pictures();
  const outcomes = entries.map(({ build }) => build.outcome);
  const countOf = (outcome: string): number => outcomes.filter((each) => each === outcome).length;
  const rank = ({ build }: IndexEntry): number => OUTCOMES.indexOf(build.outcome);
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
