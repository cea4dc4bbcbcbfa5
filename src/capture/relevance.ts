import { enclosing } from "../capture-format/history";
import { isWithin } from "../host/file-tree";
import { basename } from "../host/path";
import type { Scope } from "./scope";

/**
 * A quick guess at how much a file says about the application, for ordering messages and spending the content budget.
 * The roles that later commands rely on are worked out by state/.
 */
export const Relevance = { selected: 0, document: 1, settings: 2, state: 3, visible: 4, other: 5 } as const;

export interface Sightings {
  titles: Iterable<string>;
  openFiles: { has(path: string): boolean };
  /** The files that the application can write through mmap, or could at an earlier checkpoint. */
  mappedFiles(): Iterable<string>;
}

const namesFile = (title: string, name: string): boolean =>
  title.includes(name) &&
  new RegExp(`(?<![\\p{L}\\p{N}._-])${RegExp.escape(name)}(?![\\p{L}\\p{N}_]|\\.\\w)`, "u").test(title);

export const isInTitle = (path: string, sightings?: Sightings): boolean =>
  [...(sightings?.titles ?? [])].some((title) => namesFile(title, basename(path)));

const belowHome = (path: string, home: string): string => (isWithin(path, home) ? path.slice(home.length) : path);

export const isHidden = (path: string, home: string): boolean => belowHome(path, home).includes("/.");

export function relevanceIn(scope: Scope, sightings?: Sightings): (path: string) => number {
  const selected = new Set(scope.selected.map(({ path }) => path));
  const state = new Set(scope.stateDirectories.map(({ path }) => path));
  const contentRoots = new Set(scope.stages[0]);
  return (path) => {
    if (selected.has(path)) return Relevance.selected;
    if (path === scope.dconfDatabase.path) return Relevance.settings;
    if (enclosing(path, state))
      return belowHome(path, scope.home).includes("/.cache/") ? Relevance.state : Relevance.settings;
    if (enclosing(path, contentRoots)) return Relevance.document;
    const visible = !isHidden(path, scope.home);
    if (visible && scope.wholeHome) return Relevance.document;
    if (visible && isInTitle(path, sightings)) return Relevance.document;
    if (sightings?.openFiles.has(path)) return Relevance.state;
    return visible ? Relevance.visible : Relevance.other;
  };
}
