import { type Dropped, dropped, type Ranged } from "./candidate";
import type { Fit } from "./fit-template";
import type { Proposal, Varied } from "./trial";

/** What holds together. Without a `fit`, nothing does. */
export interface Selection extends Proposal {
  fit: Fit | undefined;
  dropped: Dropped[];
}

const WINDOW = { name: "window", stated: "The window's position and size" } as const;

/** As many as a proof plays, so each is played once more before it is shipped. */
const REPLAYED = { most: 5, fewest: 2, mostMisses: 3 };

const UNREAD = "No field showed this setting's default, which a value that was not played might be.";

type Item = Ranged | typeof WINDOW;
type Try = (proposal: Proposal) => Promise<{ fit: Fit } | { reason: string }>;

const isRanged = (item: Item): item is Ranged => item !== WINDOW;
const isTyped = (item: Item): boolean => isRanged(item) && item.typedAt !== undefined;

/**
 * Tries everything at once, and where that fails each half on top of what has held so far. So the usual case costs one
 * trial, and whatever is kept has been played together. The start varies only beside a value that was typed, because
 * the demonstration's own steps would solve any other variant.
 */
export async function selectParameters(
  ranged: readonly Ranged[],
  mayVaryWindow: boolean,
  attempt: Try,
): Promise<Selection> {
  const kept: Selection = { varied: [], variesWindow: false, fit: undefined, dropped: [] };
  const add = async (added: readonly Varied[], withWindow = false): Promise<string | undefined> => {
    const others = kept.varied.filter(({ name }) => added.every((each) => each.name !== name));
    const proposal = { varied: [...others, ...added], variesWindow: kept.variesWindow || withWindow };
    const outcome = await attempt(proposal);
    if ("reason" in outcome) return outcome.reason;
    Object.assign(kept, proposal, outcome);
    return undefined;
  };
  const addChoice = (items: readonly Item[], choice: number) =>
    add(
      items.filter(isRanged).map((each) => ({ ...each, parts: each.choices[choice] ?? [] })),
      items.includes(WINDOW),
    );
  /** Results that follow from two lists would need each pair played, so a family has one such parameter. */
  const addSingles = async (item: Ranged): Promise<string | undefined> => {
    if (kept.varied.some(({ isReplayed }) => isReplayed))
      return "Each of its values would have to be played, and so are those of another parameter.";
    const [before, held, misses] = [{ ...kept }, [] as string[], [] as string[]];
    for (const value of item.singles) {
      if (held.length === REPLAYED.most || misses.length === REPLAYED.mostMisses) break;
      const reason = await add([{ ...item, parts: [[...held, value]], isReplayed: true }]);
      if (reason) misses.push(reason);
      else held.push(value);
    }
    if (held.length >= REPLAYED.fewest) return undefined;
    Object.assign(kept, before);
    return misses[0] ?? "It has too few values.";
  };
  const settle = async (items: readonly Item[]): Promise<void> => {
    const [first] = items;
    if (!first || (!kept.fit && !items.some(isTyped))) return;
    const isUntried = items.some((each) => isRanged(each) && each.choices.length === 0);
    let reason = isUntried ? UNREAD : await addChoice(items, 0);
    if (reason && items.length > 1) {
      const typed = items.filter(isTyped).length;
      const half = typed > 0 && typed < items.length ? typed : items.length >> 1;
      await settle(items.slice(0, half));
      return settle(items.slice(half));
    }
    for (let choice = 1; reason && isRanged(first) && choice < first.choices.length; choice++)
      reason = await addChoice(items, choice);
    if (!reason) return;
    const missed = isRanged(first) && first.singles.length > 0 ? await addSingles(first) : reason;
    if (missed) kept.dropped.push(dropped(first, isUntried ? missed : reason));
    else kept.dropped.push(dropped({ ...first, stated: `Further values for ${first.stated}` }, reason));
  };
  await settle([
    ...ranged.filter(isTyped),
    ...ranged.filter((each) => !isTyped(each)),
    ...(mayVaryWindow ? [WINDOW] : []),
  ]);
  return kept;
}
