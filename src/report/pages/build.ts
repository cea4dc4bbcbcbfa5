import type { RecipeBuild } from "../../build-format/build";
import { ReaError } from "../../core/errors";
import type { Job } from "../../core/progress";
import { join } from "../../host/path";
import { type Html, html } from "../html";
import type { Figure, Page, Section } from "../page";
import { Pictures } from "../pictures";
import { type BuildRecord, readDraft } from "../records";
import { auditFigures, auditSection, limitationsSection } from "../sections/caveats";
import { checksOf, checksSection, flattened, HEADLINES, proofFigures, stageProblems } from "../sections/proof";
import { screensSection, stagesSection } from "../sections/stages";
import { badge, bulleted, duration, remark } from "../widgets";
import { studyCapture } from "./capture";

const TASK_SOURCES: Readonly<Record<NonNullable<RecipeBuild["task_source"]>, string>> = {
  draft: "The checks were drafted from the demonstration, without seeing the other solutions or the wrong attempts.",
  draft_with_examples: "The checks were drafted from the demonstration and the recipe's other scripts.",
  recipe: "The checks are the recipe's own.",
  edited_draft: "The checks were drafted, and then edited.",
};

export function buildFigures({ witness, duration_ms }: RecipeBuild): Figure[] {
  return [
    ...(witness ? [...proofFigures(witness), ...auditFigures(witness.audit)] : []),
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
  { witness }: RecipeBuild,
  job: Job,
): Promise<{ timeline?: Section; changes: Section }> {
  const checked = flattened(checksOf(witness?.stages ?? [])).flatMap(({ check }) => check.file ?? []);
  try {
    return await studyCapture(folder, job, new Set(checked));
  } catch (error) {
    if (!(error instanceof ReaError)) throw error;
    return { changes: { id: "changes", title: "Changes", body: remark(`They are unknown. ${error.message}`) } };
  }
}

function draftSection(folder: string, { task_source, files }: RecipeBuild): Section | undefined {
  if (!task_source) return undefined;
  const notes = files.draft ? (readDraft(folder, files.draft)?.normalized_result.notes ?? []) : [];
  const body = bulleted(notes.map(({ message, file }) => html`${message} <small>${file}</small>`));
  return { id: "draft", title: "Draft", lead: TASK_SOURCES[task_source], body };
}

export async function buildPage(folder: string, record: BuildRecord, build: RecipeBuild, job: Job): Promise<Page> {
  const { witness, files } = build;
  const pictures = new Pictures();
  const captured = files.capture ? await captureSections(join(folder, files.capture), build, job) : undefined;
  const demonstration = build.runs.find(({ kind }) => kind === "demonstration");
  return {
    kind: "build",
    subject: witness ? `${witness.title} · ${witness.task.name}` : build.name,
    ...HEADLINES[build.outcome],
    prompt: witness?.task.prompt,
    problems: [...stopOf(build), ...(witness ? stageProblems(witness) : [])],
    figures: buildFigures(build),
    sections: [
      captured?.timeline,
      screensSection(demonstration && pictures.pair(folder, demonstration)),
      captured?.changes,
      ...(witness && files.witness
        ? [
            checksSection(witness),
            stagesSection(join(folder, files.witness), witness, pictures, job),
            auditSection(witness.audit),
          ]
        : []),
      draftSection(folder, build),
      limitationsSection(build.limitations),
    ],
    evidenceId: record.evidence_id,
    pictures,
  };
}
