import type { Json } from "../../core/json";
import { joinedText } from "../joined-text";
import { isElement } from "../view";
import { compareFeatures, featuresOf } from "./fingerprint";
import { fieldsOf, identityFields, identityOf } from "./identity";
import { isAddress, isCell, kindOf } from "./members";
import { pairEqual } from "./pair-equal";
import { pairIdentified } from "./pair-identified";
import { pairSimilar } from "./pair-similar";
import { Pairing, type Sides } from "./pairing";

/** How alike two members must be to count as one that was edited: in the same place, and anywhere else. */
const ALIKE_IN_PLACE = 0.5;
const ALIKE_ELSEWHERE = 0.7;

/** The parts of two arrays that are left once their equal starts and ends are set aside, and the whole arrays. */
export interface Stretch {
  olds: readonly Json[];
  news: readonly Json[];
  allOlds: readonly Json[];
  allNews: readonly Json[];
}

/** The members of each kind that occurs on both sides. */
function byKind(sides: Sides, { olds, news }: Stretch): Map<string, Sides> {
  const kinds = new Map<string, Sides>();
  for (const index of sides.olds) kinds.getOrInsert(kindOf(olds[index]), { olds: [], news: [] }).olds.push(index);
  for (const index of sides.news) kinds.get(kindOf(news[index]))?.news.push(index);
  for (const [kind, group] of kinds) if (group.news.length === 0) kinds.delete(kind);
  return kinds;
}

const holdsContent = (member: Json): boolean => isElement(member) && member.children.length > 0;

function wordsIn(member: Json | undefined): string | undefined {
  const text = isElement(member) ? joinedText(member) : "";
  return /\p{L}{3}/u.test(text) ? text : undefined;
}

/** The way down to a deep edit is a chain of such pairs, and weighing each would read the document once per level. */
function isObviousPair({ olds, news }: Stretch): boolean {
  const [before = null, after = null] = [olds[0], news[0]];
  if (olds.length !== 1 || news.length !== 1 || kindOf(before) !== kindOf(after)) return false;
  const fields = identityFields([before]);
  return fields ? identityOf(before, fields) === identityOf(after, fields) : !fieldsOf(before) || holdsContent(before);
}

/** A record is its fields, so a different one in its place is another record. A paragraph or a cell is its place. */
function isEditOf(before: Json, after: Json, identity: readonly string[] | undefined): boolean {
  if (!identity && (!fieldsOf(before) || isCell(before) || holdsContent(before) || holdsContent(after))) return true;
  return compareFeatures(featuresOf(before), featuresOf(after)).distance <= 1;
}

/** Names such as page1, page2 and page3, which are handed out anew by position whenever a record comes or goes. */
function countsPositions(records: readonly Json[], fields: readonly string[]): boolean {
  const stem = /^\D+/.exec(identityOf(records[0] ?? null, fields) ?? "")?.[0];
  return !isAddress(fields) && records.every((record, index) => identityOf(record, fields) === `${stem}${index + 1}`);
}

/** Pairs whole kinds: by identity where they have one, and an element that is alone of its name with its successor. */
function pairByKind(pairing: Pairing, stretch: Stretch): Map<string, string[]> {
  const identities = new Map<string, string[]>();
  const kinds = byKind(pairing.free(), stretch);
  if (kinds.size === 0) return identities;
  const [oldPeers, newPeers] = [Map.groupBy(stretch.allOlds, kindOf), Map.groupBy(stretch.allNews, kindOf)];
  for (const [kind, sides] of kinds) {
    const [before = [], after = []] = [oldPeers.get(kind), newPeers.get(kind)];
    const fields = identityFields(before);
    const isPosition =
      fields && before.length !== after.length && countsPositions(before, fields) && countsPositions(after, fields);
    if (fields && !isPosition && fields.join() === identityFields(after)?.join()) {
      identities.set(kind, fields);
      pairIdentified(pairing, sides, stretch.olds, stretch.news, fields);
    } else if (before.length === 1 && after.length === 1 && !kind.startsWith("#")) {
      pairing.pair(sides.olds[0] ?? 0, sides.news[0] ?? 0);
    }
  }
  return identities;
}

/**
 * Decides which member became which, from the strongest evidence to the weakest: equal content, identity, similar
 * content, and last the same place.
 */
export function pairMembers(stretch: Stretch): Pairing {
  const { olds, news } = stretch;
  if (isObviousPair(stretch)) {
    const only = new Pairing(1, 1);
    only.pair(0, 0);
    return only;
  }
  const pairing = pairEqual(olds, news);
  const identities = pairByKind(pairing, stretch);
  const hasAddress = (kind: string): boolean => isAddress(identities.get(kind) ?? []);
  const free = byKind(pairing.free(), stretch);
  if (free.size === 0) return pairing;

  for (const [kind, sides] of free) {
    if (kind === "#scalar" || hasAddress(kind) || isCell(olds[sides.olds[0] ?? 0])) continue;
    // Another program's first save may change everything about an element but its words.
    pairing.pairByKey(
      sides,
      (index) => wordsIn(olds[index]),
      (index) => wordsIn(news[index]),
    );
    pairSimilar(pairing, pairing.free(sides), olds, news, ALIKE_ELSEWHERE);
  }
  for (const gap of pairing.gaps()) {
    for (const [kind, sides] of byKind(gap, stretch)) {
      if (hasAddress(kind)) continue;
      const lineUp =
        sides.olds.length === sides.news.length && (kind === "#scalar" || isCell(olds[sides.olds[0] ?? 0]));
      if (!lineUp && !identities.has(kind)) pairSimilar(pairing, sides, olds, news, ALIKE_IN_PLACE);
      const rest = pairing.free(sides);
      if (rest.olds.length !== rest.news.length || !(lineUp || keepsOrder(pairing, sides))) continue;
      for (const [at, oldIndex] of rest.olds.entries()) {
        const newIndex = rest.news[at] ?? 0;
        if (isEditOf(olds[oldIndex] ?? null, news[newIndex] ?? null, identities.get(kind)))
          pairing.pair(oldIndex, newIndex);
      }
    }
  }
  return pairing;
}

/** Whether the free members of a gap face each other, with the pairs between them at the same offsets. */
function keepsOrder(pairing: Pairing, { olds, news }: Sides): boolean {
  return olds.every((oldIndex, at) => pairing.newOf[oldIndex] === news[at] || pairing.isFree(oldIndex, news[at] ?? 0));
}
