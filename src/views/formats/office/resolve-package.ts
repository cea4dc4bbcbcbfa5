import type { Budget } from "./budget";
import { elementsIn, sortedBy } from "./elements";
import { resolveOdf } from "./odf";
import { resolveOoxml } from "./ooxml";
import { trimOtherParts } from "./other-parts";
import type { Package, Resolved } from "./package";

/**
 * Undefined for an archive that is no office file. Every reader first puts what a reference means in its place.
 * With `isWhole` it goes on: it adds what is inherited, and brings the ways of storing one look into one form.
 */
export function resolvePackage(parts: Package, isWhole: boolean, budget: Budget): Resolved | undefined {
  const resolved = resolveOdf(parts, isWhole, budget) ?? resolveOoxml(parts, isWhole, budget);
  if (!resolved || !isWhole) return resolved;
  trimOtherParts(parts);
  const { namedStyles } = resolved;
  const children = sortedBy(elementsIn(namedStyles), ({ attributes }) => attributes.name ?? "");
  return namedStyles ? { ...resolved, namedStyles: { ...namedStyles, children } } : resolved;
}
