import { type Dropped, dropped, type Ranged } from "./candidate";
import type { Fit } from "./fit-template";
import type { Proposal, Varied } from "./trial";

/** What holds together. Without a `fit`, nothing does. */
export interface Selection extends Proposal {
  fit: Fit | undefined;
  dropped: Dropped[];
}

export const WINDOW = { name: "window", stated: "The window's position and size" } as const;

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
  const add = async (items: readonly Item[], choice: number): Promise<string | undefined> => {
    const added = items
      .filter(isRanged)
      .map(({ choices, ...each }): Varied => ({ ...each, parts: choices[choice] ?? [] }));
    const proposal = { varied: [...kept.varied, ...added], variesWindow: kept.variesWindow || items.includes(WINDOW) };
    const outcome = await attempt(proposal);
    if ("reason" in outcome) return outcome.reason;
    Object.assign(kept, proposal, outcome);
    return undefined;
  };
  const settle = async (items: readonly Item[]): Promise<void> => {
    const [first] = items;
    if (!first || (!kept.fit && !items.some(isTyped))) return;
    let reason = await add(items, 0);
    if (reason && items.length > 1) {
      const typed = items.filter(isTyped).length;
      const half = typed > 0 && typed < items.length ? typed : items.length >> 1;
      await settle(items.slice(0, half));
      return settle(items.slice(half));
    }
    for (let choice = 1; reason && isRanged(first) && choice < first.choices.length; choice++)
      reason = await add(items, choice);
    if (reason) kept.dropped.push(dropped(first, reason));
  };
  await settle([
    ...ranged.filter(isTyped),
    ...ranged.filter((each) => !isTyped(each)),
    ...(mayVaryWindow ? [WINDOW] : []),
  ]);
  return kept;
}
