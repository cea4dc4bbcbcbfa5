import type { Step } from "../../build-format/build";
import { WITNESS_FILE, WITNESS_FORMAT_VERSION, type WitnessResult } from "../../build-format/witness";
import { readBundle } from "../../bundle/manifest";
import { checksOnFiles, readsSource } from "../../checks/sources";
import { withIds } from "../../checks/task/check-schema";
import type { Task } from "../../checks/task/schema";
import type { Script } from "../../desktop/script";
import { gradeEndState, shippedTask } from "../../episode/grading";
import { isHidden } from "../../state/transient";
import { endStateOf, type KeptProbe } from "../../witness/stage";
import { witnessTask } from "../../witness/witness";
import { readRunRecord } from "../calibration";
import { rightEndingOf, wrongEndingsOf } from "../kinds/right-ending";
import { digestOf } from "../ledger";
import { RecordedEnding } from "../record/recorded";
import { type Build, calibrationOf, FILES, fileDigest } from "./build";
import { draftFrom, flipsOf } from "./draft";

const scriptDigest = (script: Script | undefined) => script && [script.path, fileDigest(script.path)];

/** Each gets the right ending, or it would fail for that alone. They show nothing of a task that asks for no change. */
function wrongProbes(build: Build, { goals, checks }: Task): KeptProbe[] {
  const onFiles = checksOnFiles(withIds(checks)).map(({ id }) => id);
  if (goals?.length && !goals.some((goal) => goal.checks.some((id) => onFiles.includes(id)))) return [];
  const ending = rightEndingOf(build.recipe);
  return build.runs.flatMap(({ name, description = "", must_fail }) => {
    if (!must_fail) return [];
    const folder = build.path("runs", name);
    const { home_spelling, quit } = readRunRecord(folder);
    return [{ name, description, folder, homeSpelling: home_spelling, quit, ending }];
  });
}

/** The demonstration's own home, with endings that must fail it. */
function wrongEndings(build: Build): KeptProbe[] {
  const folder = build.path("runs", "demonstration");
  const { home_spelling: homeSpelling, quit } = readRunRecord(folder);
  return wrongEndingsOf(build.recipe).map((wrong) => ({ ...wrong, folder, homeSpelling, quit }));
}

/** A probe is no wrong solution when all that it lacks was freed by the author: it fails until those choices are freed. */
function excusedAmong(probes: readonly KeptProbe[], build: Build): KeptProbe[] {
  const { free, hold } = flipsOf(build);
  if (free.length === 0) return [];
  const { bundle, task } = shippedTask(readBundle(build.path(FILES.bundle)), undefined);
  const verdictOf = (probe: KeptProbe, by: Task) => gradeEndState({ bundle, task: by }, endStateOf(probe)).verdict;
  const passing = probes.filter((probe) => verdictOf(probe, task) === "pass");
  const unfreed = passing.length > 0 && draftFrom(build, { free: [], hold }).normalized_result.task;
  return passing.filter((probe) => unfreed && verdictOf(probe, unfreed) === "fail");
}

/** The result that a person left, unless all that it lacks is settings that the application had no chance to write. */
function recordedStage(build: Build, task: Task): KeptProbe[] {
  const recorded = new RecordedEnding(build.recipe.folder).asStage();
  const stage = recorded && { ...recorded, ending: rightEndingOf(build.recipe) };
  if (stage && readsSource(task, "windows") && !endStateOf(stage).windows) return [];
  if (!stage || stage.quit !== null) return stage ? [stage] : [];
  const { checks } = gradeEndState(shippedTask(readBundle(build.path(FILES.bundle)), undefined), endStateOf(stage));
  const unmet = checks.filter(({ verdict }) => verdict !== "pass");
  if (unmet.length === 0 || unmet.some(({ file }) => !isHidden(file ?? ""))) return [stage];
  build.limitations.push(
    "The recording's own result is no stage, because its window was closed before the application could save its settings.",
  );
  return [];
}

/** A witness that did not hold is not finished: the next build tries it again. */
export async function prove(build: Build): Promise<Step["status"]> {
  const { recipe, settings, job, hidden, solution, runs, unproven: reasons } = build;
  const { rightSolutions } = recipe;
  const fallback = solution === build.ownSolution ? undefined : build.ownSolution;
  const { task } = shippedTask(readBundle(build.path(FILES.bundle)), undefined);
  const wrongSolutions = [...recipe.wrongSolutions, ...(recipe.idle ? [recipe.idle] : [])];
  const wrong = wrongProbes(build, task);
  const excused = excusedAmong(wrong, build);
  for (const { name, description } of excused)
    build.limitations.push(
      `The ${name} probe is no stage, because the choices that were freed let it pass. ${description}.`,
    );
  const recorded = recordedStage(build, task);
  const probes = [...recorded, ...wrong.filter((probe) => !excused.includes(probe)), ...wrongEndings(build)];
  const inputs = [
    WITNESS_FORMAT_VERSION,
    digestOf(build.path(FILES.bundle)),
    build.ledger.stampOf("export"),
    [[solution], rightSolutions, wrongSolutions].map((scripts) => scripts.map(scriptDigest)),
    [probes.map(({ name }) => [name, build.ledger.stampOf(`runs/${name}`)]), reasons],
    ...recorded.map(({ folder }) => digestOf(folder)),
    [settings.settleSeconds ?? null, settings.openGl ?? null, settings.expose ?? []],
  ];
  const status = await build.unlessFinished({ name: "witness", inputs, outputs: [FILES.witness] }, async () => {
    const calibration = recipe.taskFile ? undefined : calibrationOf({ folder: build.ledger.folder, runs });
    const places = { bundle: build.path(FILES.bundle), output: build.path(FILES.witness), hidden };
    const stages = { demonstration: solution, fallback, rightSolutions, wrongSolutions, probes };
    const { outcome } = (await witnessTask({ ...settings, ...places, ...stages, reasons, calibration }, job))
      .normalized_result;
    return outcome === "proven" || outcome === "partial";
  });
  build.witness = build.adopt<WitnessResult>(FILES.witness, WITNESS_FILE);
  if (fallback && build.witness.stages.some(({ script }) => script === fallback.path))
    build.limitations.push(`The recorded log went astray in the solution stage, so ${fallback.path} was played there.`);
  return status;
}
