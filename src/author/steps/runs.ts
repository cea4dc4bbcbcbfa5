import { existsSync, readFileSync } from "node:fs";
import { type BuildRun, PROBE_KINDS, type Step } from "../../build-format/build";
import { servedFrom, servedViews } from "../../bundle/served-home";
import { type Capture, openCapture } from "../../capture-format/reader";
import { canShiftClock } from "../../desktop/clock-shift";
import { readActionLog } from "../../driver/log/action-log";
import { allOf } from "../../episode/parallel";
import { folderTree } from "../../host/folder-tree";
import { basename, join } from "../../host/path";
import { applicationStateOf } from "../../state/application-state";
import { layoutOf } from "../../views/formats/table";
import { viewFile } from "../../views/view-file";
import { type PlannedRun, planRuns, playRun, readRunRecord, UNSHIFTED_FILE } from "../calibration";
import { Comparison } from "../probes/comparison";
import { probesOf, type Seeded, typedIn } from "../probes/derive";
import { findingsOf, someFiles } from "../probes/findings";
import { type Build, FILES, fileDigest, SOLUTION_LOG } from "./build";

const isProbe = ({ kind }: BuildRun): boolean => PROBE_KINDS.some((each) => each === kind);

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

/** The runs' homes as far as the environment serves them, and their comparison with the demonstration's. */
function comparisonOf(build: Build, capture: Capture, runs: readonly BuildRun[]) {
  const state = applicationStateOf(capture, build.recipe.prompt);
  const served = servedFrom(state.ownedPaths, state.dconf.subtrees);
  const seed = servedViews(state.homeAt(0), served);
  const known = new Map<string, typeof seed>();
  const viewsOf = (run: BuildRun | undefined) =>
    run?.home
      ? known.getOrInsertComputed(run.home, (home) => servedViews(folderTree(build.path(home)), served))
      : undefined;
  const ofKind = (wanted: BuildRun["kind"]) => viewsOf([...build.runs, ...runs].find(({ kind }) => kind === wanted));
  const [untouched, demonstrated] = [
    ofKind("open_and_close") ?? seed,
    ofKind("demonstration") ?? servedViews(state.homeAt(capture.result.state.checkpoints.length - 1), served),
  ];
  return { comparison: new Comparison({ seed, untouched, demonstrated }, build.typed), untouched, viewsOf, ofKind };
}

/**
 * Checks the log against the demonstration, since a replay that did less would free what it missed. Where the replay is in
 * doubt, the recipe's own demonstration is replayed too: what that reproduces is no noise. A person cannot be replayed.
 */
async function checkLog(
  build: Build,
  replay: BuildRun,
  { comparison, viewsOf, ofKind }: ReturnType<typeof comparisonOf>,
  player: Player,
): Promise<{ fault: string | undefined; second?: BuildRun }> {
  const script = build.recipe.demonstration;
  const home = viewsOf(replay);
  const doubts = home ? (script ? comparison.doubts(home, ofKind("wander")) : comparison.losses(home)) : [];
  if (home && doubts.length === 0) return { fault: undefined };
  const second = script && (await player.play({ name: "second-replay", kind: "replay", script }));
  const secondHome = viewsOf(second);
  const missed = secondHome ? comparison.reproduced(secondHome, doubts) : home ? comparison.losses(home) : [];
  const files = home ? comparison.filesOf(home, missed) : [];
  const fault = home ? (files.length > 0 ? `It left another ${someFiles(files)}.` : undefined) : replay.reason;
  return { fault, ...(second && { second }) };
}

/** Gives the runs as the draft may use them, and notes those that are wrong solutions. */
async function weigh(build: Build, capture: Capture, played: readonly BuildRun[], player: Player): Promise<BuildRun[]> {
  const homes = comparisonOf(build, capture, played);
  const [replay] = played;
  if (!replay) return [];
  const { fault, second } = await checkLog(build, replay, homes, player);
  const runs = [...played, ...(second ? [second] : [])];
  if (fault) {
    const { demonstration } = build.recipe;
    const fallback = demonstration ? `, and ${basename(demonstration.path)} is the replay and the solution` : "";
    build.limitations.push(
      `The recorded ${SOLUTION_LOG} does not reproduce the demonstration, so no probe is used${fallback}. ${fault}`,
    );
    const reason = "The log does not reproduce the demonstration.";
    return runs.map((run) => (run.description && run.home ? { ...run, reason } : run));
  }

  if (!build.recipe.demonstration?.path.endsWith(".jsonl")) build.solution = build.recordedSolution;
  const probes = runs.flatMap((run) => {
    const home = isProbe(run) && homes.viewsOf(run);
    return home ? [{ ...run, home }] : [];
  });
  const { withheld, wrong } = findingsOf(homes.comparison, homes.untouched, probes);
  return runs.map((run) => {
    const reason = withheld.get(run.name);
    if (reason && run.kind !== "omit") build.limitations.push(`The ${run.name} probe frees nothing. ${reason}`);
    return { ...run, ...(reason && { reason }), ...(wrong.has(run.name) && { must_fail: true }) };
  });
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
  const log = build.recordedSolution && readActionLog(build.recordedSolution.path);
  const [replay, ...probes] = log ? probesOf(log, seededIn(recipe.home)) : [];
  build.typed = typedIn(log ?? []);
  build.probes = probes;
  if (!replay)
    build.limitations.push(
      `No probe was played, because the capture has no ${SOLUTION_LOG}. Delete ${FILES.capture}/ to capture it again.`,
    );

  const first = replay ?? (recipe.demonstration && { name: "replay", kind: "replay", script: recipe.demonstration });
  // A log that cannot be replayed is not worth altering.
  const playLog = async (run: PlannedRun): Promise<BuildRun[]> => {
    const replayed = await player.play(run);
    return [replayed, ...(replayed.home ? await allOf(probes.map((probe) => player.play(probe))) : [])];
  };
  const played = await allOf([
    ...(first ? [playLog(first)] : []),
    ...planRuns(recipe, settings.learnFromExamples).map(async (run) => [await player.play(run)]),
  ]);
  const runs = replay ? await weigh(build, capture, played.flat(), player) : played.flat();
  build.runs.push(...runs);
  build.limitations.push(...runs.flatMap((run) => limitationsOf(build, run)));
  return player.status;
}
