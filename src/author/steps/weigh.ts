import { type BuildRun, PROBE_KINDS } from "../../build-format/build";
import { servedFrom, servedViews } from "../../bundle/served-home";
import type { Capture } from "../../capture-format/reader";
import { isActionLog } from "../../desktop/script";
import type { FileTree } from "../../host/file-tree";
import { folderTree } from "../../host/folder-tree";
import { basename } from "../../host/path";
import { applicationStateOf } from "../../state/application-state";
import type { PlannedRun } from "../calibration";
import { isInProfile } from "../kinds/browsing";
import { Comparison } from "../probes/comparison";
import { findingsOf, someFiles } from "../probes/findings";
import { type Build, SOLUTION_LOG } from "./build";

type Play = (run: PlannedRun) => Promise<BuildRun>;

const isProbe = ({ kind }: BuildRun): boolean => PROBE_KINDS.some((each) => each === kind);

/** The runs' homes as far as the environment serves them, and their comparison with the demonstration's. */
function comparisonOf(build: Build, capture: Capture, runs: readonly BuildRun[]) {
  const state = applicationStateOf(capture, build.recipe.prompt);
  const served = servedFrom(state.ownedPaths, state.dconf.subtrees);
  const read = (tree: FileTree) => {
    const list = (folder: string) => ({
      paths: tree.list(folder).paths.filter((path) => !isInProfile(build.profiles, path)),
    });
    return servedViews(build.profiles.length > 0 ? { read: (path) => tree.read(path), list } : tree, served);
  };
  const seed = read(state.homeAt(0));
  const known = new Map<string, typeof seed>();
  const viewsOf = (run: BuildRun | undefined) =>
    run?.home ? known.getOrInsertComputed(run.home, (home) => read(folderTree(build.path(home)))) : undefined;
  const ofKind = (wanted: BuildRun["kind"]) => viewsOf([...build.runs, ...runs].find(({ kind }) => kind === wanted));
  const [untouched, demonstrated] = [
    ofKind("open_and_close") ?? seed,
    ofKind("demonstration") ?? read(state.homeAt(capture.result.state.checkpoints.length - 1)),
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
  play: Play,
): Promise<{ fault: string | undefined; second?: BuildRun }> {
  const script = build.recipe.demonstration;
  const home = viewsOf(replay);
  const losses = home ? comparison.losses(home, ofKind("wander")) : [];
  const doubts = home && script ? comparison.doubts(home, ofKind("wander")) : losses;
  if (home && doubts.length === 0) return { fault: undefined };
  const second = script && (await play({ name: "second-replay", kind: "replay", script }));
  const secondHome = viewsOf(second);
  const missed = secondHome ? comparison.reproduced(secondHome, doubts) : losses;
  const files = home ? comparison.filesOf(home, missed) : [];
  const fault = home ? (files.length > 0 ? `It differs in ${someFiles(files)}.` : undefined) : replay.reason;
  return { fault, ...(second && { second }) };
}

/** Gives the runs, of which the first is the log's replay, as the draft may use them, and marks the wrong solutions. */
export async function weigh(
  build: Build,
  capture: Capture,
  played: readonly BuildRun[],
  play: Play,
): Promise<BuildRun[]> {
  const homes = comparisonOf(build, capture, played);
  const [replay] = played;
  if (!replay) return [];
  const { fault, second } = await checkLog(build, replay, homes, play);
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

  if (build.solution && !isActionLog(build.solution)) build.solution = build.recordedSolution;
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
