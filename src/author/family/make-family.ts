import type { FamilyResult } from "../../build-format/family";
import { seedTree } from "../../bundle/shipped-seed";
import { FAMILY_FORMAT_VERSION, type Family } from "../../bundle/variants/family-schema";
import { holdsMark } from "../../bundle/variants/marks";
import { spell } from "../../bundle/variants/spellings";
import { sizeOf, valueAtIndex, valuesOf, variantCountOf, windowPlaceOf } from "../../bundle/variants/values";
import { digestsOf } from "../../bundle/variants/variant";
import { readsSource } from "../../checks/sources";
import { isHidden } from "../../state/transient";
import { type Candidate, type Dropped, isAsked } from "./candidate";
import { chooseValues, orderOf, withoutUndone } from "./choose-values";
import { logWithReadings } from "./field-values";
import { findCandidates, givenCandidates } from "./find-candidates";
import type { Fit } from "./fit-template";
import { logTemplate } from "./log-template";
import { proveFamily } from "./prove-family";
import type { GivenParameters } from "./recipe-parameters";
import { SeedStudy } from "./seed-study";
import { selectParameters } from "./select-parameters";
import { SlotTable } from "./slot-table";
import { sitesOf, taskTemplate } from "./task-sites";
import { type Ground, type Proposal, parametersOf, type Trial, tryProposal, type Varied } from "./trial";

export interface FamilyRequest extends Ground {
  /** They replace the search. */
  parameters: GivenParameters | undefined;
  /** What the places that the task changes hold while it is not done. */
  undone: readonly string[];
}

export interface MadeFamily {
  family?: Family;
  result: Omit<FamilyResult, "episodes">;
}

/** A sample whose oracle fails becomes a trial, and the parameters are chosen again, so many times. */
const MOST_PROOFS = 3;

export function noFamily(reason: string, dropped: Dropped[] = []): MadeFamily {
  const nothing = { parameters: [], varies_window: false, through_formulas: false, samples: [] };
  return { result: { variants: 1, reason, ...nothing, dropped } };
}

/** What the fields showed before the demonstration typed over them. A made-up text is no default, and a date's is today. */
async function defaultsOf(candidates: readonly Candidate[], { shipped, log, play }: Ground) {
  const open = candidates.filter(
    (each) => isAsked(each) && (each.kind === "text" ? each.given : each.kind === "number"),
  );
  if (open.length === 0) return { fields: [], unread: [] };
  const played = await play(undefined, logWithReadings(log, open), "the demonstration, to read its fields");
  const fields = "end" in played ? played.fields : [];
  const isSetting = (each: Candidate) =>
    each.kind === "number" &&
    sitesOf(shipped.task, [each]).some(({ spot }) => spot.role === "wanted" && isHidden(spot.file));
  return { fields, unread: fields.length === 0 ? open.filter(isSetting) : [] };
}

function assemble(proposal: Proposal, fit: Fit, undone: readonly string[], { shipped, log }: Ground) {
  const { variesWindow } = proposal;
  const table = new SlotTable();
  const [task, oracle] = [taskTemplate(fit.task, fit, table), logTemplate(log, proposal.varied, table)];
  const varied = proposal.varied.map((each): Varied => {
    if (!isAsked(each) || each.parts.length > 1) return each;
    const [values = []] = each.parts;
    if (each.isReplayed) return { ...each, parts: [values.toSorted(orderOf(each))] };
    const spellings = table.slots.flatMap(({ parameter, spelling }) => (parameter === each.name ? spelling : []));
    const left = withoutUndone(values, spellings, undone);
    // With none left, the proof says what is wrong with them.
    return left.length > 0 ? { ...each, parts: [left] } : each;
  });
  const parameters = parametersOf(varied);
  const family: Family = {
    format_version: FAMILY_FORMAT_VERSION,
    ...digestsOf(shipped.task, shipped.bundle.plan.seed),
    variants: variantCountOf(parameters),
    parameters,
    varies_window: variesWindow,
    slots: table.slots,
    task,
    oracle: oracle.map((step) => ({ ...step })),
  };
  const placeOf = ({ stated }: Varied): number => shipped.task.prompt.indexOf(stated);
  const described = varied
    .toSorted((left, right) => placeOf(left) - placeOf(right))
    .map((each) => ({
      name: each.name,
      kind: each.kind,
      demonstrated: each.stated,
      values: sizeOf(each),
      lowest: spell(valueAtIndex(each, 0), each.spelling),
      highest: spell(valueAtIndex(each, sizeOf(each) - 1), each.spelling),
      lands: [...table.landingsOf(each.name), ...each.seedFiles.map((path) => `the seed's ${path}`)],
    }));
  return { family, described };
}

/** Finds the parameters of a task by playing its demonstration with other values, and proves the family by sample. */
export async function makeFamily(request: FamilyRequest): Promise<MadeFamily> {
  const { shipped, log } = request;
  const { bundle, task } = shipped;
  if (readsSource(task, "ending"))
    return noFamily(
      "The task is graded on its answer or its refusal, and no replay shows what that would be for other values.",
    );
  if (holdsMark(JSON.stringify([task, log])))
    return noFamily("The task holds U+FDD0, which rea keeps for its own marks.");
  const demonstrated = { task, log, seed: new SeedStudy(seedTree(bundle)) };
  const found = request.parameters ? givenCandidates(request.parameters, demonstrated) : findCandidates(demonstrated);
  const { fields, unread } = await defaultsOf(found.kept, request);
  const undone = [...request.undone, ...fields];
  const chosen = chooseValues(found.kept, { prompt: task.prompt, seed: demonstrated.seed, undone, unread });
  const mayVaryWindow = !bundle.plan.other_applications && !bundle.plan.main_window_is_dialog;

  const more: Trial[] = [];
  for (let proofs = 1; ; proofs++) {
    const selection = await selectParameters(chosen.kept, mayVaryWindow, (proposal) =>
      tryProposal(proposal, more, request),
    );
    const { fit, varied } = selection;
    const dropped = [...found.dropped, ...chosen.dropped, ...selection.dropped];
    if (!fit) {
      const cause =
        dropped.length > 0
          ? "No value that the demonstration typed holds as a parameter"
          : "The demonstration typed no value that the prompt states";
      return noFamily(`${cause}, so its own steps would solve every variant.`, dropped);
    }
    const { family, described } = assemble(selection, fit, undone, request);
    const proof = await proveFamily(family, request);
    const broken = proof.find(({ reason }) => reason);
    const samples = proof.map(({ reason: _, ...sample }) => sample);
    if (!broken) {
      const how = { varies_window: family.varies_window, through_formulas: fit.results.size > 0 };
      return { family, result: { variants: family.variants, parameters: described, ...how, dropped, samples } };
    }
    if (broken.oracle === "pass" || proofs === MOST_PROOFS)
      return { result: { ...noFamily(`Its proof does not hold. ${broken.reason}`, dropped).result, samples } };
    const values = valuesOf(family.parameters, broken.variant);
    // A value is for one choice of values, and for any short list that has it.
    const valueFor = ({ name, parts, isReplayed }: Varied) => {
      const value = values.get(name) ?? "";
      const isOwn = isReplayed ? parts.flat().includes(value) : varied.some((each) => each.parts === parts);
      return isOwn ? value : undefined;
    };
    more.push({ valueFor, window: windowPlaceOf(broken.variant) });
  }
}
