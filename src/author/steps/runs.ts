import { existsSync, readFileSync } from "node:fs";
import type { BuildRun, Step } from "../../build-format/build";
import { type Capture, openCapture } from "../../capture-format/reader";
import { canShiftClock } from "../../desktop/clock-shift";
import { allOf } from "../../episode/parallel";
import { folderTree } from "../../host/folder-tree";
import { join } from "../../host/path";
import { layoutOf } from "../../views/formats/table";
import { viewFile } from "../../views/view-file";
import { type PlannedRun, planRuns, playRun, readRunRecord, UNSHIFTED_FILE } from "../calibration";
import { profilesBesideTask } from "../kinds/browsing";
import { rightEndingOf } from "../kinds/right-ending";
import { probesOf, type Seeded, typedIn } from "../probes/derive";
import { type Build, FILES, fileDigest } from "./build";
import { weigh } from "./weigh";

/** Plays runs, unless the ledger has them from the same capture and steps. */
class Player {
  status: "kept" | "done" = "kept";

  constructor(
    private readonly build: Build,
    private readonly capture: Capture,
  ) {}

  /** A run that went astray is finished, since it would again. One that crashed is tried again by the next build. */
  async play(run: PlannedRun): Promise<BuildRun> {
    const { build, capture } = this;
    const { recipe, settings, job, hidden } = build;
    const name = join("runs", run.name);
    const inputs = [build.ledger.stampOf("capture"), run.steps ?? fileDigest(run.script?.path)];
    let failure: string | undefined;
    const status = await build.unlessFinished({ name, inputs, outputs: [name], outlastsReleases: true }, async () => {
      const context = { recipe, capture, folder: build.path(name), hidden };
      failure = await settings.slots.take(() => {
        job.progress({ phase: "runs", message: `Playing ${run.name}` });
        return playRun(run, context, settings, job);
      });
      return failure === undefined;
    });
    if (status === "done") this.status = status;
    return build.describeRun(run, failure ?? readRunRecord(build.path(name)).astray);
  }
}

function seededIn(home: string | undefined): Seeded {
  return (path) => {
    const file = home === undefined ? undefined : viewFile(folderTree(home), path);
    if (file?.state !== "file") return undefined;
    return ["text", "keyfile"].includes(layoutOf(file.document.format)) ? "plain" : "structured";
  };
}

function limitationsOf(build: Build, { name, home, reason, description }: BuildRun): string[] {
  const folder = build.path("runs", name);
  if (!home && readRunRecord(folder).astray)
    return [`The ${name} probe went astray, so what it would have shown is unknown. ${description}. ${reason}`];
  if (!home) return [`The ${name} run failed, so the draft does not use it: ${reason}`];
  if (!existsSync(join(folder, UNSHIFTED_FILE))) return [];
  const cause = canShiftClock()
    ? `The shifted clock failed: ${readFileSync(join(folder, UNSHIFTED_FILE), "utf8")}`
    : "Another clock needs `sudo apt-get install faketime`.";
  return [`The ${name} ran on today's date, so a check may hold a date that is right only today. ${cause}`];
}

/** Plays the probes and the recipe's own calibrating scripts, in parallel, and keeps their homes in `runs/`. */
export async function playRuns(build: Build): Promise<Step["status"]> {
  const { recipe, settings } = build;
  // A person's log is all that there is to play, even if it will not pass.
  build.solution ??= build.recordedSolution;
  if (recipe.taskFile) return "not_run";
  const capture = openCapture(build.path(FILES.capture));
  const player = new Player(build, capture);
  const log = build.recordedSteps;
  const needsNoSteps = rightEndingOf(recipe) !== undefined;
  const [replay, ...probes] = log.length > 0 ? probesOf(log, seededIn(recipe.home)) : [];
  build.typed = typedIn(log);
  if (!replay && !needsNoSteps)
    build.limitations.push(
      `No probe was played, because no step of the demonstration was recorded. If rea 0.1.0 made ${FILES.capture}/, delete it and build again.`,
    );

  const first =
    replay ??
    ((recipe.demonstration || needsNoSteps) && {
      name: "replay",
      kind: "replay" as const,
      script: recipe.demonstration,
    });
  // A log that cannot be replayed is not worth altering.
  const playLog = async (run: PlannedRun): Promise<BuildRun[]> => {
    const replayed = await player.play(run);
    return [replayed, ...(replayed.home ? await allOf(probes.map((probe) => player.play(probe))) : [])];
  };
  const played = await allOf([
    ...(first ? [playLog(first)] : []),
    ...planRuns(recipe, settings.learnFromExamples).map(async (run) => [await player.play(run)]),
  ]);
  if (log.length > 0 || !build.isDemonstrated)
    build.profiles = profilesBesideTask(log, build.windowsOf([...build.runs, ...played.flat()]));
  const runs = replay ? await weigh(build, capture, played.flat(), (run) => player.play(run)) : played.flat();
  build.runs.push(...runs);
  build.limitations.push(...runs.flatMap((run) => limitationsOf(build, run)));
  return player.status;
}
