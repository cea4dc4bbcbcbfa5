import type { BuildRun, PROBE_KINDS, RecipeBuild } from "../../build-format/build";
import type { Stage } from "../../build-format/witness";
import { counted } from "../../core/counted";
import type { Job } from "../../core/progress";
import { scoreWords } from "../../evaluate/wording";
import { isHidden, transientKind } from "../../state/transient";
import type { FileDiff } from "../../views/diff/paths";
import { type Content, type Html, html } from "../html";
import type { Section } from "../page";
import { badge, fold, remark } from "../widgets";
import { changedFileList, keptChanges } from "./changed-files";
import { Diffs } from "./diffs";

type ProbeKind = (typeof PROBE_KINDS)[number];

/** The run that each probe is held against, and what a difference from it means. */
const MEANINGS: Readonly<Record<ProbeKind, readonly [against: BuildRun["kind"], meaning: string]>> = {
  replay: ["demonstration", "taken for times or random ids"],
  wander: ["demonstration", "taken for view state"],
  save_only: ["open_and_close", "written by saving alone"],
  cancel: ["open_and_close", "remembered by the dialogs"],
  omit: ["demonstration", "caused by those steps"],
};

const RUN_NAMES: Partial<Record<BuildRun["kind"], string>> = {
  demonstration: "the demonstration",
  open_and_close: "only opening the application",
};

const isProbe = (run: BuildRun): run is BuildRun & { kind: ProbeKind } => Object.hasOwn(MEANINGS, run.kind);

function gradeInWords({ verdict, score, goals = [] }: Stage): string {
  const missed = goals.filter((goal) => goal.verdict === "fail").map(({ description }) => description);
  const outcome = { pass: "passes it, and must not", fail: "fails it", undecided: "is undecided" }[
    verdict ?? "undecided"
  ];
  return ` The task ${outcome}, with the score ${scoreWords(score)}.${missed.length > 0 ? ` It misses: ${missed.join("; ")}` : ""}`;
}

function findingInWords(files: readonly FileDiff[], kind: ProbeKind): string {
  const [against, meaning] = MEANINGS[kind];
  const count = files.reduce((sum, file) => sum + Math.max(1, file.change_count - file.spelling_count), 0);
  return files.length === 0
    ? `It left the documents and the checked files as ${RUN_NAMES[against]} did.`
    : `Against ${RUN_NAMES[against]}: ${counted(count, "difference")} in ${counted(files.length, "file")}, ${meaning}.`;
}

/** `checked` holds the files that the task reads. Other hidden files would drown what a probe shows. */
export function probesSection(
  folder: string,
  { runs, witness }: RecipeBuild,
  checked: ReadonlySet<string>,
  job: Pick<Job, "progress">,
): Section | undefined {
  const diffs = new Diffs();
  const isWanted = (path: string) => checked.has(path) || !(isHidden(path) || transientKind(path));
  const findingOf = ({ name, kind, home }: BuildRun & { kind: ProbeKind }): [string, Content] => {
    const against = runs.find((run) => run.kind === MEANINGS[kind][0])?.home;
    if (!home || !against) return ["What it would have shown is unknown.", undefined];
    const changes = keptChanges(folder, [against, home], job, isWanted);
    if (typeof changes === "string") return [changes, undefined];
    const files = changes.files.filter(({ status }) => status !== "rewritten");
    const stage = witness?.stages.find((each) => each.kind === "probe" && each.name === name);
    return [findingInWords(files, kind) + (stage ? gradeInWords(stage) : ""), changedFileList(files, diffs)];
  };
  const entries = runs.filter(isProbe).map((run): Html => {
    const [finding, files] = findingOf(run);
    const mark = run.reason ? badge("quiet", run.home ? "not used" : "unknown") : badge("good", "used");
    const title = html`${mark} <b>${run.name}</b> <small>${run.description}</small><span class="finding">${run.reason ?? finding}</span>`;
    return html`<li>${files ? fold(title, [run.reason && remark(finding), files]) : html`<p>${title}</p>`}</li>`;
  });
  if (entries.length === 0) return undefined;
  const lead =
    "Variations of the demonstration, played in the application to tell the task from what comes along with it.";
  return { id: "probes", title: "Probes", lead, body: html`<ul class="files">${entries}</ul>` };
}
