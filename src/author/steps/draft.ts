import { existsSync, readFileSync, renameSync } from "node:fs";
import type { Step } from "../../build-format/build";
import { formatTask } from "../../checks/task/file";
import { failure } from "../../core/errors";
import { draftTask } from "../../draft/draft-task";
import { join } from "../../host/path";
import { publishPrivateFile } from "../../host/private-files";
import { digestOf } from "../ledger";
import { type Build, FILES, fileDigest, writeEvidence } from "./build";

/** The draft's stamp is the digest of the task as written, so a task that was edited since can be told and kept. */
export async function draft(build: Build): Promise<Step["status"]> {
  const { recipe, ledger } = build;
  const task = build.path(FILES.task);
  const stamps = build.runs.flatMap(({ name }) => ledger.stampOf(join("runs", name)) ?? []);
  const inputs = recipe.taskFile ? fileDigest(recipe.taskFile) : [recipe.prompt, ledger.stampOf("capture"), stamps];
  const plan = { name: "draft", inputs, outputs: recipe.taskFile ? [FILES.task] : [FILES.task, FILES.draft] };
  const edited = existsSync(task) && digestOf(task) !== ledger.stampOf("draft");
  const kept = ledger.isFinished(plan);
  if (!kept) {
    if (edited) setAside(build, task);
    ledger.clear({ name: "draft", outputs: [FILES.task, FILES.draft] });
    publishPrivateFile(task, recipe.taskFile ? readFileSync(recipe.taskFile) : draftedTask(build));
    ledger.finish(plan, digestOf(task) ?? "");
  }
  if (!recipe.taskFile) build.adopt(FILES.draft);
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
    `The recipe changed, so task.json was written anew. The edited one is now ${name}: copy it to the recipe as task.json to use it.`,
  );
}

function draftedTask(build: Build): string {
  const evidence = draftTask({
    capture: build.path(FILES.capture),
    prompt: build.recipe.prompt,
    idles: build.homesOf("open_and_close", "idle"),
    replays: build.homesOf("replay"),
    passes: build.homesOf("pass"),
    fails: build.homesOf("fail"),
  });
  writeEvidence(build.path(FILES.draft), evidence);
  const { task, notes } = evidence.normalized_result;
  if (task) return formatTask(task);
  const remedy = "Look at runs/demonstration/after.png, and mend the demonstration or give the recipe a task.json.";
  throw failure("nothing_to_check", notes.map(({ message }) => message).join(" "), remedy);
}
