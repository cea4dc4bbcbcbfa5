import type { RecipeBuild } from "../../build-format/build";
import { ReaError } from "../../core/errors";
import type { Job } from "../../core/progress";
import { join } from "../../host/path";
import { type Html, html } from "../html";
import type { Figure, Page, Section } from "../page";
import { Pictures } from "../pictures";
import { type BuildRecord, readDraft } from "../records";
import { choicesBrief, goalsBrief } from "../sections/brief";
import { auditSection, limitationsSection } from "../sections/caveats";
import { familySection } from "../sections/family";
import { probesSection } from "../sections/probes";
import { checksOf, checksSection, flattened, HEADLINES, proofFigures, stageProblems } from "../sections/proof";
import { screensSection, stagesSection } from "../sections/stages";
import { badge, bulleted, duration, remark, tally } from "../widgets";
import { studyCapture } from "./capture";

const TASK_SOURCES: Readonly<Record<NonNullable<RecipeBuild["task_source"]>, string>> = {
  draft: "The checks were drafted from the demonstration, without seeing the other solutions or the wrong attempts.",
  draft_with_examples: "The checks were drafted from the demonstration and the recipe's other scripts.",
  recipe: "The checks are the recipe's own.",
  edited_draft: "The checks were drafted, and then edited.",
};

export function buildFigures({ witness, family, duration_ms }: RecipeBuild): Figure[] {
  return [
    ...(witness ? proofFigures(witness) : []),
    ...(family?.reason === undefined && family ? [tally(family.variants, "variant")] : []),
    [duration(duration_ms), "to build"],
  ];
}

function stopOf({ error, steps }: RecipeBuild): Html[] {
  if (!error) return [];
  const step = steps.find(({ status }) => status === "failed")?.name ?? "start";
  return [html`${badge("bad", step)} ${error.message} <b>${error.remediation}</b> <small>${error.code}</small>`];
}

/** The page of a build is still worth having when its capture has been removed or damaged since. */
async function captureSections(
  folder: string,
  checked: ReadonlySet<string>,
  job: Job,
): Promise<{ timeline?: Section; changes: Section }> {
  try {
    return await studyCapture(folder, job, checked);
  } catch (error) {
    if (!(error instanceof ReaError)) throw error;
    return { changes: { id: "changes", title: "Changes", body: remark(`They are unknown. ${error.message}`) } };
  }
}

function draftSection(
  { task_source }: RecipeBuild,
  notes: readonly { message: string; file?: string }[],
): Section | undefined {
  if (!task_source) return undefined;
  const body = bulleted(notes.map(({ message, file }) => html`${message} <small>${file}</small>`));
  return { id: "draft", title: "Draft", lead: TASK_SOURCES[task_source], body };
}

export async function buildPage(folder: string, record: BuildRecord, build: RecipeBuild, job: Job): Promise<Page> {
  const { witness, files } = build;
  const pictures = new Pictures();
  const draft = files.draft ? readDraft(folder, files.draft)?.normalized_result : undefined;
  const isAsDrafted = build.task_source === "draft" || build.task_source === "draft_with_examples";
  const checked = new Set(flattened(checksOf(witness?.stages ?? [])).flatMap(({ check }) => check.file ?? []));
  const captured = files.capture ? await captureSections(join(folder, files.capture), checked, job) : undefined;
  const demonstration = build.runs.find(({ kind }) => kind === "demonstration");
  return {
    kind: "build",
    subject: witness ? `${witness.title} · ${witness.task.name}` : build.name,
    ...HEADLINES[build.outcome],
    prompt: witness?.task.prompt,
    goals: witness && goalsBrief(witness),
    choices: isAsDrafted && choicesBrief(draft?.choices ?? []),
    problems: [...stopOf(build), ...(witness ? stageProblems(witness) : [])],
    figures: buildFigures(build),
    sections: [
      build.family && familySection(folder, build.family, pictures),
      captured?.timeline,
      screensSection(demonstration && pictures.pair(folder, demonstration)),
      captured?.changes,
      probesSection(folder, build, checked, job),
      ...(witness && files.witness
        ? [
            checksSection(witness),
            stagesSection(join(folder, files.witness), witness, pictures, job),
            auditSection(witness.audit),
          ]
        : []),
      draftSection(build, draft?.notes ?? []),
      limitationsSection(build.limitations),
    ],
    evidenceId: record.evidence_id,
    pictures,
  };
}
