import type { Json } from "../../core/json";
import { compareFeatures, featuresOf, fingerprint } from "./fingerprint";
import { identityOf } from "./identity";
import { isAddress } from "./members";
import { longestIncreasing, Pairing, type Sides, UNPAIRED } from "./pairing";

/** With this many differences, the record that now has a serial number, or an address, is another record. */
const ANOTHER_RECORD = { serial: 2, address: 3 };

/**
 * Pairs records of one kind by their identity fields. Ids can be positions in disguise, so records that differ in
 * nothing else are paired first where that tells the simpler story: several shifted together, or the id went to a
 * quite different record.
 */
export function pairIdentified(
  pairing: Pairing,
  sides: Sides,
  olds: readonly Json[],
  news: readonly Json[],
  fields: readonly string[],
): void {
  const matchBy = (keyOf: (member: Json) => string | number | undefined): Pairing => {
    const trial = new Pairing(sides.olds.length, sides.news.length);
    trial.pairByKey(
      trial.free(),
      (at) => keyOf(olds[sides.olds[at] ?? 0] ?? null),
      (at) => keyOf(news[sides.news[at] ?? 0] ?? null),
    );
    return trial;
  };
  const accept = (oldAt: number, newAt: number): void => {
    const [oldIndex, newIndex] = [sides.olds[oldAt], sides.news[newAt]];
    if (oldIndex !== undefined && newIndex !== undefined && pairing.isFree(oldIndex, newIndex)) {
      pairing.pair(oldIndex, newIndex);
    }
  };
  const addressed = isAddress(fields);
  const byId = matchBy((member) => identityOf(member, fields));
  const byContent = matchBy((member) => fingerprint(member, fields));
  const renumbered = byContent.newOf.map((newAt, oldAt) => (newAt === byId.newOf[oldAt] ? UNPAIRED : newAt));
  const count = renumbered.reduce((sum, newAt) => sum + Number(newAt !== UNPAIRED), 0);
  const shiftedTogether = count > 1 && longestIncreasing(renumbered).length === count;

  for (const [oldAt, newAt] of renumbered.entries()) {
    if (newAt === UNPAIRED) continue;
    const record = featuresOf(olds[sides.olds[oldAt] ?? 0] ?? null);
    if (record.size <= fields.length) continue;
    const heir = news[sides.news[byId.newOf[oldAt] ?? UNPAIRED] ?? UNPAIRED];
    // A serial number that vanished was renumbered. An address that vanished was cleared.
    const plausible =
      heir === undefined
        ? !addressed
        : compareFeatures(record, featuresOf(heir)).distance >= ANOTHER_RECORD[addressed ? "address" : "serial"];
    if (shiftedTogether || plausible) accept(oldAt, newAt);
  }
  for (const [oldAt, newAt] of byId.newOf.entries()) accept(oldAt, newAt);
}
