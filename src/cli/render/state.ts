import { counted } from "../../core/counted";
import type { Evidence } from "../../core/evidence";
import { shellQuote } from "../../core/shell-quote";
import type { PathState, StateResult } from "../../state/inspect-state";
import type { Role } from "../../state/roles";
import type { PathVersion } from "../../state/versions";
import { summarizeChanges } from "../../views/wording/changes";
import { type Paint, printable } from "../terminal";
import { describeChanges } from "./changes";
import { describeLimitations } from "./limitations";

const NAMES_IN_A_FOLD = 3;
/** Past this many changes, a settings file is mostly the application's own housekeeping. */
const SETTINGS_SHOWN = 12;

const HEADINGS: Record<Role, string> = {
  document: "Documents",
  application_state: "Application state",
  shared_desktop: "Shared with the desktop",
  unrelated: "Unrelated",
};

interface StateDisplay {
  /** Shows every path, and not only the application's changed ones. */
  unfolded: boolean;
  full?: boolean | undefined;
}

type Display = StateDisplay & { documentsChanged: boolean };

const nameOf = ({ path, home_path }: PathState): string => printable(home_path === null ? path : `~/${home_path}`);
const laterVersions = ({ versions }: PathState): PathVersion[] => versions.filter(({ kind }) => kind !== "baseline");

function isTelling({ kind, diff }: PathVersion): boolean {
  if (!diff) return false;
  return (
    kind === "created" ||
    kind === "deleted" ||
    diff.change_count > diff.spelling_count ||
    Boolean(diff.comments ?? diff.error)
  );
}

function describeVersion(entry: PathState, version: PathVersion, display: Display, paint: Paint): string[] {
  const { checkpoint, kind, diff } = version;
  const heading = `${paint("cyan", printable(checkpoint))}  ${kind.replace("_", " ")}`;
  if (!diff) return [heading];
  const summary = `${heading} ${paint("dim", `(${diff.format}: ${summarizeChanges(diff, kind)})`)}`;
  const isLong = diff.change_count - diff.spelling_count > SETTINGS_SHOWN || diff.changes[0]?.pointer === "";
  if (isLong && entry.role !== "document" && !display.unfolded && !display.full) {
    if (kind === "created")
      return [`${heading} ${paint("dim", `(${diff.format}, ${counted(version.size ?? 0, "byte")})`)}`];
    if (display.documentsChanged) return [`${summary} ${paint("dim", "--path shows them")}`];
  }
  return [summary, ...describeChanges(diff, paint, display).map((line) => `  ${line}`)];
}

function describePath(entry: PathState, display: Display, paint: Paint): string[] {
  const reasons = [
    ...entry.reasons.map(({ text }) => text),
    ...(entry.transient ? [`transient: ${entry.transient}`] : []),
  ];
  const versions = display.unfolded ? entry.versions : entry.versions.filter(isTelling);
  return [
    `  ${paint("bold", nameOf(entry))}  ${paint("dim", printable(reasons.slice(0, display.unfolded ? undefined : 1).join("; ")))}`,
    ...versions.flatMap((version) => describeVersion(entry, version, display, paint)).map((line) => `    ${line}`),
  ];
}

function describeFold(label: string, entries: readonly PathState[], paint: Paint): string[] {
  const more = entries.length - NAMES_IN_A_FOLD;
  const names = entries.slice(0, NAMES_IN_A_FOLD).map(nameOf).join(", ") + (more > 0 ? ` and ${more} more` : "");
  return [paint("dim", `${label}: ${names}`)];
}

export function describeState(
  evidence: Evidence<StateResult>,
  capture: string,
  display: StateDisplay,
  paint: Paint,
): string[] {
  const { application, checkpoints, paths } = evidence.normalized_result;
  const changed = paths.filter((entry) => laterVersions(entry).length > 0);
  const isFirstRunFile = (entry: PathState): boolean =>
    entry.role === "application_state" &&
    entry.reasons[0]?.code !== "dconf_keys" &&
    entry.versions.length === 1 &&
    entry.versions[0]?.kind === "created";
  const firstRun = changed.filter((entry) => isFirstRunFile(entry) && entry.versions.some(isTelling));
  const documentsChanged = changed.some(({ role, versions }) => role === "document" && versions.some(isTelling));
  const foldedFirstRun = new Set(documentsChanged || firstRun.length > NAMES_IN_A_FOLD ? firstRun : []);
  const shown = new Set(
    display.unfolded ? paths : changed.filter((entry) => entry.versions.some(isTelling) && !foldedFirstRun.has(entry)),
  );
  const foldOf = (entry: PathState): string => {
    if (entry.role === "shared_desktop" || (entry.role === "unrelated" && !entry.transient))
      return HEADINGS[entry.role];
    if (foldedFirstRun.has(entry)) return "New application state";
    return entry.versions.some(({ diff }) => diff) ? "Saved with the same content" : "Locks, logs and caches";
  };
  const folds = [
    ...Map.groupBy(
      changed.filter((entry) => !shown.has(entry)),
      foldOf,
    ),
  ];

  const sections = [...Map.groupBy(shown, ({ role }) => role)].flatMap(([role, entries]) => [
    paint("bold", HEADINGS[role]),
    ...entries.flatMap((entry) => describePath(entry, { ...display, documentsChanged }, paint)),
    "",
  ]);
  const nothing =
    "No saved change of the application was seen. Save before the capture ends; some applications save only when they quit.";
  const folder = printable(shellQuote(capture));
  return [
    `${paint("bold", printable(application))}  ${paint("dim", printable(checkpoints.join(" → ")))}`,
    "",
    ...(sections.length > 0 || foldedFirstRun.size > 0 ? sections : [paint("yellow", nothing), ""]),
    ...folds.flatMap(([label, entries]) => describeFold(label, entries, paint)),
    ...(folds.length > 0 ? [paint("dim", "(--all or --path shows these)"), ""] : []),
    ...describeLimitations(evidence.limitations.slice(1), paint),
    `Next: ${paint("cyan", `rea draft ${folder} --prompt "…" --output task.json`)}`,
  ];
}
