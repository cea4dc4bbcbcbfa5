import { isJsonObject, type Json } from "../../core/json";
import type { SameNumeral } from "../numerals";
import { isElement, isTagged, type Path } from "../view";
import { matchesGlob, matchesSelector } from "./match";
import { parsePlace, type Segment } from "./syntax";

export interface Found {
  path: Path;
  value: Json;
}

type Step = string | number;

/** A part of a view: the nodes marked `within`, and the steps that lead to them. */
export interface Scope {
  below: ReadonlyMap<Step, Scope>;
  within?: boolean;
}

function stepsOfArray(members: Json[], segment: Segment, same: SameNumeral | undefined, path: Path): Step[] {
  if (segment.type === "key") {
    return /^(0|[1-9][0-9]*)$/.test(segment.key) && Number(segment.key) < members.length ? [Number(segment.key)] : [];
  }
  if (segment.type === "glob" && segment.pieces.some((piece) => piece !== "")) return [];
  const indexes: number[] = [];
  for (let index = 0; index < members.length; index++) {
    if (segment.type !== "selector" || matchesSelector(members[index] ?? null, segment.conditions, same, path)) {
      indexes.push(index);
    }
  }
  return indexes;
}

/** The keys or indexes of `node` that one segment names. */
function stepsOf(node: Json, segment: Segment, same: SameNumeral | undefined, path: Path): Step[] {
  if (Array.isArray(node)) return stepsOfArray(node, segment, same, path);
  if (!isJsonObject(node)) return [];
  if ("key" in segment && segment.key !== undefined && Object.hasOwn(node, segment.key)) return [segment.key];
  if (segment.type === "key" || isTagged(node)) return [];
  if (segment.type === "selector" && isElement(node)) return [];
  const keys = Object.keys(node);
  if (segment.type === "selector") {
    return keys.filter((key) => matchesSelector(node[key] ?? null, segment.conditions, same, path));
  }
  return segment.type === "glob" ? keys.filter((key) => matchesGlob(key, segment.pieces)) : keys;
}

const childOf = (node: Json, step: Step): Json => (node as Record<Step, Json>)[step] ?? null;

/**
 * Every node that the segments reach, each once. `same` says which numerals in selectors are one. With a
 * `scope`, only the nodes inside it and on the way to it are visited.
 */
export function findAll(view: Json, segments: readonly Segment[], same?: SameNumeral, scope?: Scope): Found[] {
  const found: Found[] = [];
  const path: Step[] = [];
  // Only a second `**` can reach a node twice, and it would then repeat all the work below it.
  const visited = segments.filter((segment) => segment.type === "descend").length > 1 ? new Set<string>() : undefined;
  const endsAtOnce = segments.findLastIndex((segment) => segment.type !== "descend") + 1;

  function enter(child: Json | undefined, step: Step, at: number, above: Scope | undefined): void {
    if (at < endsAtOnce && (typeof child !== "object" || child === null)) return;
    const inner = above?.below.get(step);
    if (above && !inner) return;
    path.push(step);
    visit(child ?? null, at, inner);
    path.pop();
  }

  function visit(node: Json, at: number, here: Scope | undefined): void {
    if (visited) {
      const state = JSON.stringify([at, path]);
      if (visited.has(state)) return;
      visited.add(state);
    }
    const [segment, limit] = [segments[at], here?.within ? undefined : here];
    if (!segment) found.push({ path: path.slice(), value: node });
    else if (segment.type !== "descend") {
      for (const step of stepsOf(node, segment, same, path)) enter(childOf(node, step), step, at + 1, limit);
    } else {
      visit(node, at + 1, limit);
      if (Array.isArray(node)) for (let index = 0; index < node.length; index++) enter(node[index], index, at, limit);
      else if (isJsonObject(node) && !isTagged(node)) for (const key in node) enter(node[key], key, at, limit);
    }
  }

  visit(view, 0, scope);
  return found;
}

/** The paths that a place names in a view. */
export function resolvePlace(view: Json, place: string, same?: SameNumeral): Path[] {
  return findAll(view, parsePlace(place), same).map((found) => found.path);
}

/** `depth` is the index of the segment that matched nothing, or too much. */
export type Resolution =
  | ({ state: "found" } & Found)
  | { state: "absent"; depth: number }
  | { state: "several"; depth: number; count: number };

/** The one node that a pointer names. A selector that matches several members names none. */
export function resolvePointer(view: Json, segments: readonly Segment[], same?: SameNumeral): Resolution {
  const path: Step[] = [];
  let value = view;
  for (const [depth, segment] of segments.entries()) {
    const steps = stepsOf(value, segment, same, path);
    if (steps[0] === undefined) return { state: "absent", depth };
    if (steps.length > 1) return { state: "several", depth, count: steps.length };
    path.push(steps[0]);
    value = childOf(value, steps[0]);
  }
  return { state: "found", path, value };
}
