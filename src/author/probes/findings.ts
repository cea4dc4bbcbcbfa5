import type { BuildRun } from "../../build-format/build";
import type { ViewSource } from "../../checks/view-source";
import type { Comparison } from "./comparison";

/** A probe that played to its end. */
export interface PlayedProbe extends Pick<BuildRun, "name" | "kind"> {
  home: ViewSource;
}

export interface Findings {
  /** By name: why a probe must free nothing. */
  withheld: Map<string, string>;
  /** The probes whose home lacks some of the demonstration's result, so that the task must fail it. */
  wrong: Set<string>;
}

const SHOWN_FILES = 3;

export const someFiles = (files: readonly string[]): string =>
  files.slice(0, SHOWN_FILES).join(", ") + (files.length > SHOWN_FILES ? " and more" : "");

/** Decides what each probe is evidence of. The replays among `probes` are known to reproduce the demonstration. */
export function findingsOf(comparison: Comparison, untouched: ViewSource, probes: readonly PlayedProbe[]): Findings {
  const withheld = new Map<string, string>();
  const ofKind = (...kinds: BuildRun["kind"][]) =>
    probes.filter(({ name, kind }) => kinds.includes(kind) && !withheld.has(name));
  const homesOf = (...kinds: BuildRun["kind"][]) => ofKind(...kinds).map(({ home }) => home);

  for (const { name, home } of ofKind("wander")) {
    const files = comparison.filesOf(home, comparison.strayChanges(home, homesOf("replay"), homesOf("omit")));
    if (files.length > 0) withheld.set(name, `It changed more than the view, in ${someFiles(files)}.`);
  }
  const replays = homesOf("replay", "wander");
  const parts = [untouched, ...homesOf("omit")].map((home) => comparison.shortfall(home, replays));
  for (const { name, kind, home } of ofKind("save_only", "cancel")) {
    const files = kind === "cancel" ? comparison.documentChanges(home) : comparison.editedDocuments(home);
    if (files.length > 0) withheld.set(name, `It changed the content of ${someFiles(files)}.`);
    else if (comparison.doesOneOf(home, parts)) withheld.set(name, "It did part of the task.");
  }

  const idles = homesOf("save_only", "cancel");
  const wrong = new Set<string>();
  for (const { name, kind, home } of probes) {
    if (kind === "replay" || kind === "wander") continue;
    if (comparison.shortfall(home, replays, idles).length > 0) wrong.add(name);
    else if (kind === "omit") withheld.set(name, "It left the same result as the demonstration.");
  }
  return { withheld, wrong };
}
