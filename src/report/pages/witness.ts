import type { Job } from "../../core/progress";
import type { Page } from "../page";
import { Pictures } from "../pictures";
import type { WitnessRecord } from "../records";
import { goalsBrief } from "../sections/brief";
import { auditSection, limitationsSection } from "../sections/caveats";
import { Diffs } from "../sections/diffs";
import { checksSection, HEADLINES, proofFigures, stageProblems } from "../sections/proof";
import { changesInStage, screensSection, stagesSection } from "../sections/stages";
import { stageTimelineSection } from "../sections/timeline";
import { duration } from "../widgets";

export function witnessPage(folder: string, record: WitnessRecord, job: Job): Page {
  const witness = record.normalized_result;
  const pictures = new Pictures();
  const solution = witness.stages.find(({ kind }) => kind === "solution");
  const changes = changesInStage(folder, witness, solution, new Diffs(), job);
  return {
    kind: "witness",
    subject: `${witness.title} · ${witness.task.name}`,
    ...HEADLINES[witness.outcome],
    prompt: witness.task.prompt,
    goals: goalsBrief(witness),
    problems: stageProblems(witness),
    figures: [...proofFigures(witness), [duration(witness.duration_ms), "to witness"]],
    sections: [
      stageTimelineSection(witness.stages),
      screensSection(solution && pictures.pair(folder, solution)),
      changes
        ? { id: "changes", title: "Changes", lead: "From the seed to the solved state.", body: changes }
        : undefined,
      checksSection(witness),
      stagesSection(folder, witness, pictures, job),
      auditSection(witness.audit),
      limitationsSection(record.limitations),
    ],
    evidenceId: record.evidence_id,
    pictures,
  };
}
