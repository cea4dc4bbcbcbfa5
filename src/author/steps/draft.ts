import { existsSync, readFileSync, renameSync } from "node:fs";
import type { Step } from "../../build-format/build";
import { formatTask } from "../../checks/task/file";
import { failure } from "../../core/errors";
import type { Evidence } from "../../core/evidence";
import type { DraftRequest, DraftResult } from "../../draft/draft-task";
import { memoryTree } from "../../host/file-tree";
import { folderTree } from "../../host/folder-tree";
import { join } from "../../host/path";
import { publishPrivateFile } from "../../host/private-files";
import { readRunRecord } from "../calibration";
import { draftAnyKind } from "../kinds/draft-any-kind";
import { acceptedAnswers } from "../kinds/right-ending";
import { digestOf } from "../ledger";
import { withSaveTimes } from "../save-times";
import { type Build, calibrationOf, FILES, fileDigest, withdrawOutcome, writeEvidence } from "./build";

type Flips = Record<"free" | "hold", readonly string[]>;

/** The recipe's choices, with those of the command line in their place. */
export function flipsOf({ recipe, settings: { free = [], hold = [] } }: Build): Flips {
  const stated = Object.entries(recipe.choices ?? {}).filter(([id]) => !free.includes(id) && !hold.includes(id));
  const statedAs = (wanted: string) => stated.flatMap(([id, state]) => (state === wanted ? id : []));
  return { free: [...statedAs("free"), ...free], hold: [...statedAs("held"), ...hold] };
}

/** The draft's stamp is the digest of the task as written, so a task that was edited since can be told and kept. */
export async function draft(build: Build): Promise<Step["status"]> {
  const { recipe, ledger } = build;
  const task = build.path(FILES.task);
  const stamps = build.runs.flatMap(({ name }) => ledger.stampOf(join("runs", name)) ?? []);
  const flips = flipsOf(build);
  const flipped = flips.free.length + flips.hold.length > 0 ? [flips] : [];
  const inputs = recipe.taskFile
    ? fileDigest(recipe.taskFile)
    : [
        recipe.prompt,
        ledger.stampOf("capture"),
        stamps,
        ...flipped,
        ...(recipe.infeasible ? [true] : acceptedAnswers(recipe)),
      ];
  const edited = existsSync(task) && digestOf(task) !== ledger.stampOf("draft");
  const outputs = recipe.taskFile ? [FILES.task] : [FILES.task, FILES.draft];
  const plan = { name: "draft", inputs, outputs, outlastsReleases: edited };
  const kept = ledger.isFinished(plan);
  if (!kept) {
    const drafted = recipe.taskFile ?? draftFrom(build, flips);
    withdrawOutcome(ledger.folder);
    if (edited) setAside(build, task);
    ledger.clear({ name: "draft", outputs: [FILES.task, FILES.draft] });
    publishPrivateFile(task, typeof drafted === "string" ? readFileSync(drafted) : keepDraft(build, drafted));
    ledger.finish(plan, digestOf(task) ?? "");
  }
  const { unchecked = [] } = recipe.taskFile ? {} : build.adopt<Partial<DraftResult>>(FILES.draft);
  // An edited task may check what the draft could not, and the audit says whether it does.
  if (!(kept && edited))
    build.unproven.push(...unchecked.map(({ file, reason }) => `${file} is not checked. ${reason}`));
  if (recipe.taskFile && flipped.length > 0)
    build.limitations.push("The choices have no effect, because the recipe's task.json replaces the draft.");
  const learned = build.homesOf("pass", "fail").length > 0;
  if (learned)
    build.limitations.push(
      "The draft learned from the recipe's other scripts, so their stages are no independent test of it.",
    );
  build.taskSource =
    kept && edited ? "edited_draft" : recipe.taskFile ? "recipe" : learned ? "draft_with_examples" : "draft";
  return kept ? "kept" : "done";
}

function setAside(build: Build, task: string): void {
  let name = "task.edited.json";
  for (let count = 2; build.ifWritten(name); count++) name = `task.edited-${count}.json`;
  renameSync(task, build.path(name));
  build.limitations.push(
    `The recipe or a choice changed, so task.json was written anew. The edited one is now ${name}: copy it to the recipe as task.json to use it.`,
  );
}

export function draftFrom(build: Build, flips: Flips): Evidence<DraftResult> {
  const request: DraftRequest = {
    capture: build.path(FILES.capture),
    prompt: build.recipe.prompt,
    ...calibrationOf({ folder: build.ledger.folder, runs: build.runs }),
    omits: build.homesOf("omit"),
    omitsEveryGroup: build.runs.every(({ kind, home }) => kind !== "omit" || home),
    typed: build.typed,
    passes: build.homesOf("pass"),
    fails: build.homesOf("fail"),
    ...flips,
  };
  const { recipe, runs, isDemonstrated, profiles } = build;
  const seed = recipe.home ? folderTree(recipe.home) : memoryTree(new Map());
  return draftAnyKind(request, { asked: recipe, seed, windows: build.windowsOf(runs), isDemonstrated, profiles });
}

/** Gives the text of the drafted task. */
function keepDraft(build: Build, evidence: Evidence<DraftResult>): string {
  writeEvidence(build.path(FILES.draft), evidence);
  const { task, notes } = evidence.normalized_result;
  const replay = build.runs.find(({ name, reason }) => name === "replay" && !reason);
  const timed = replay && readRunRecord(build.path("runs", replay.name)).timed;
  if (task) return formatTask(withSaveTimes(task, build.recordedSteps, timed));
  const remedy = "Look at runs/demonstration/after.png, and mend the demonstration or give the recipe a task.json.";
  throw failure("nothing_to_check", notes.map(({ message }) => message).join(" "), remedy);
}
