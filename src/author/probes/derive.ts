import type { BuildRun, PROBE_KINDS } from "../../build-format/build";
import type { LogStep } from "../../driver/log/step";
import { basename } from "../../host/path";
import { describeGroup } from "./describe";
import { type Group, groupsInDialog, groupsOf, leadInOf, ownMovesOf, sharesOf } from "./groups";
import { inMainWindowOf, isWait, type Move, mayAct, movesOf, savesAmong } from "./moves";
import { chordOf, elementOf, textsOf } from "./nature";

/** An altered copy of the demonstration's log. */
export interface Probe extends Pick<BuildRun, "name"> {
  kind: (typeof PROBE_KINDS)[number];
  description: string;
  steps: LogStep[];
  /** For an omit probe: what the steps that it leaves out do, and their positions in the log. */
  omitted?: { description: string; positions: number[] };
}

/** What the starting home holds at a path. A `plain` file, such as a text, has no room for the state of a view. */
export type Seeded = (path: string) => "plain" | "structured" | undefined;

const LIMITS = { omits: 6, dialogs: 4, preludeSteps: 3 };

interface Demonstration {
  log: readonly LogStep[];
  /** The steps that dismiss a first dialog, or open the document. Every probe needs them. */
  prelude: LogStep[];
  moves: Move[];
  saves: ReadonlyMap<Move, readonly string[]>;
  /** Those of the saves that wrote a document of the starting home and chose nothing, unlike an export or a "Save as". */
  plainSaves: Move[];
  groups: Group[];
  seeded: Seeded;
}

const stepsOf = (moves: readonly Move[]): LogStep[] => moves.flatMap(({ steps }) => steps);

/** Whether a move typed or clicked a file's name in its dialog. */
const names = ({ inDialog }: Move, name: string): boolean =>
  inDialog.some((step) => [...textsOf(step), elementOf(step).name].some((text) => text?.endsWith(name)));

/** What a save's dialog is told, such as a name, an encoding or line ends, is the demonstrator's doing and not the application's. */
const choosesAnything = (move: Move): boolean =>
  move.steps.flatMap(textsOf).length > 0 || groupsInDialog(move).length > 0;

function study(log: readonly LogStep[], seeded: Seeded): Demonstration {
  const inMainWindow = inMainWindowOf(log);
  const opening = log.slice(
    0,
    Math.max(
      0,
      log.findIndex((step) => !isWait(step) && inMainWindow(step)),
    ),
  );
  const onlyDismisses = opening.length <= LIMITS.preludeSteps && opening.flatMap(textsOf).length === 0;
  const dismissal = onlyDismisses && !opening.every(isWait) ? opening : [];
  const all = movesOf(log.slice(dismissal.length), inMainWindow);
  const saves = savesAmong(all);
  const saved = [...saves.values()].flat().filter(seeded);
  const [first] = all;
  const opensDocument = first?.retitles && !saves.has(first) && saved.some((path) => names(first, basename(path)));
  const [prelude, moves] = opensDocument ? [[...dismissal, ...first.steps], all.slice(1)] : [dismissal, all];
  const plainSaves = [...saves]
    .filter(([move, written]) => (written.length === 0 || written.some(seeded)) && !choosesAnything(move))
    .map(([move]) => move);
  return { log, prelude, moves, saves, plainSaves, groups: groupsOf(moves, (move) => saves.has(move)), seeded };
}

/** A new step for the window that `like` went to. */
function stepLike(like: LogStep, operation: LogStep["operation"], input: LogStep["input"]): LogStep {
  return {
    operation,
    input: { app: like.input.app, ...input },
    pauseMs: 0,
    ...(like.window && { window: like.window }),
  };
}

function replay({ log }: Demonstration): Probe[] {
  return [{ name: "replay", kind: "replay", description: "The same steps, on another day and host", steps: [...log] }];
}

function saveOnly({ prelude, moves, plainSaves, groups }: Demonstration): Probe[] {
  const last = plainSaves.at(-1);
  if (!last || groups.length === 0) return [];
  // A save by a click needs the window as it was arranged.
  const isNeeded = (move: Move) => plainSaves.includes(move) || move.opener.operation === "arrangeWindow";
  // The window keeps the title with which it started.
  const start = moves[0]?.opener.window;
  const retitled = ({ window, ...step }: LogStep): LogStep => {
    const title = start && window && !window.dialog && window.number === start.number ? start.title : window?.title;
    return { ...step, ...(window && { window: { ...window, title: title ?? "" } }) };
  };
  const steps = [...prelude, ...stepsOf(moves.slice(0, moves.indexOf(last) + 1).filter(isNeeded)).map(retitled)];
  return [{ name: "save-only", kind: "save_only", description: "Only the steps that saved", steps }];
}

/**
 * Arrow keys would nudge a selected object, Ctrl+plus inserts cells, and the wheel sets a player's volume. So only a window
 * whose document is then saved gets the wheel and one jump of the cursor. The zoom is undone after the save, in case the
 * application keeps it as a preference.
 */
function wander({ log, moves, saves, seeded }: Demonstration): Probe[] {
  const like = (move: Move | undefined) =>
    move?.steps.find((step) => !isWait(step) && typeof step.input.app === "string");
  const last = moves.findLastIndex((move) => saves.has(move));
  const lastEdit = moves.findLastIndex((move, at) => at < last && mayAct(move) && !saves.has(move));
  const first = moves.find((move, at) => at > lastEdit && saves.has(move));
  const anchor = like(first ?? moves.findLast(like));
  if (!anchor) return [];
  const { width = 1280, height = 800 } = anchor.window ?? {};
  const by = width > 1000 ? -1 : 1;
  const size = { maximized: false, x: 20, y: 30, width: width + 70 * by, height: height + 50 * by };
  // What the window's title is after the last step, the log does not say.
  const { window: _, ...untitled } = anchor;
  const wheel = (step: LogStep, direction: string, modifiers?: string[]) =>
    stepLike(step, "scroll", {
      target: { kind: "context-window" },
      direction,
      notches: 2,
      ...(modifiers && { modifiers }),
    });
  const probe = (description: string, steps: LogStep[]): Probe[] => [
    { name: "wander", kind: "wander", description, steps },
  ];
  if (!first)
    return probe("The same steps, and then another size of window", [
      ...log,
      stepLike(untitled, "arrangeWindow", size),
    ]);

  const [start, end] = [
    log.findIndex((step) => first.steps.includes(step)),
    log.findLastIndex((step) => moves[last]?.steps.includes(step)) + 1,
  ];
  const zooms = [...saves.values()].some(
    (written) => written.length === 0 || written.some((path) => seeded(path) !== "plain"),
  );
  // A replay gives a window its logged size back before it clicks there.
  const clicksLater = log.slice(start).some((step) => !step.window?.dialog && !chordOf(step) && !isWait(step));
  const jump = log.some((step) => chordOf(step) === "ctrl+End") ? "ctrl+Home" : "ctrl+End";
  return probe("The same steps, with another cursor, scroll position, zoom and size of window at the save", [
    ...log.slice(0, start),
    stepLike(anchor, "pressKey", { key: jump }),
    wheel(anchor, "down"),
    ...(zooms ? [wheel(anchor, "up", ["ctrl"])] : []),
    stepLike(anchor, "arrangeWindow", size),
    ...log.slice(start, end),
    ...(zooms ? [wheel(untitled, "down", ["ctrl"])] : []),
    ...log.slice(end),
    ...(clicksLater ? [stepLike(untitled, "arrangeWindow", size)] : []),
  ]);
}

/** Nothing in a dialog is touched but its tabs: some apply each change at once, and in others a bare OK is the task. */
function cancel({ prelude, moves, plainSaves, groups }: Demonstration): Probe[] {
  const entryOf = (move: Move) => move.inDialog.find(({ window }) => window);
  const withDialogs = moves.filter((move) => entryOf(move) && !plainSaves.includes(move));
  const distinct = Map.groupBy(withDialogs, (move) => entryOf(move)?.window?.title).values();
  const opened = [...distinct.flatMap((same) => same.slice(0, 1)).take(LIMITS.dialogs)];
  const last = opened.at(-1);
  if (!last) return [];
  const leadIns = groups.filter((group) => opened.some((move) => group.includes(move))).flatMap(leadInOf);
  const steps = moves.slice(0, moves.indexOf(last) + 1).flatMap((move) => {
    const entry = entryOf(move);
    if (!entry || !opened.includes(move))
      return leadIns.includes(move) || move.opener.operation === "arrangeWindow" ? move.steps : [];
    const tabs = move.inDialog.filter(
      (step) => elementOf(step).role === "page tab" && step.window?.title === entry.window?.title,
    );
    const opening = move.steps.filter((step) => !move.inDialog.includes(step));
    return [...opening, ...tabs, stepLike(entry, "pressKey", { key: "Escape" })];
  });
  const description = "The same dialogs, each left by Escape";
  return [{ name: "cancel", kind: "cancel", description, steps: [...prelude, ...steps] }];
}

/** The parts of the task. Where it is all done in one dialog, they are that dialog's fields. */
function partsOf({ groups, saves, plainSaves }: Demonstration): Group[] {
  const exports = saves.size > 1 ? [...saves.keys()].filter((move) => !plainSaves.includes(move)) : [];
  const parts = [...groups.filter((group) => ownMovesOf(group).length > 0), ...exports.map((move) => [move])];
  if (parts.length !== 1) return parts;
  const fields = parts.flat().flatMap(groupsInDialog);
  if (fields.length > 1) return fields;
  // Without its only part, the log would do nothing, or no more than the save-only probe.
  return saves.size > plainSaves.length ? parts : [];
}

function omits(demonstration: Demonstration): Probe[] {
  const { log } = demonstration;
  return sharesOf(partsOf(demonstration), LIMITS.omits).flatMap((share, at) => {
    const leftOut = new Set(stepsOf(share.flatMap(ownMovesOf)));
    const steps = log.filter((step) => !leftOut.has(step));
    const positions = log.flatMap((step, position) => (leftOut.has(step) ? position : []));
    const omitted = { description: describeGroup(share.flat()), positions };
    const description = `Without these steps: ${omitted.description}`;
    return steps.length > 0 ? [{ name: `omit-${at + 1}`, kind: "omit" as const, description, steps, omitted }] : [];
  });
}

/** Each gives the probes of one kind, or none where they could show nothing. Those that play the most steps come first. */
const DERIVATIONS = [replay, wander, omits, cancel, saveOnly];

/** The altered logs from which a draft learns what the demonstration's steps caused. It knows no application. */
export function probesOf(log: readonly LogStep[], seeded: Seeded): Probe[] {
  const demonstration = study(log, seeded);
  return DERIVATIONS.flatMap((derive) => derive(demonstration));
}

/** The texts that a log enters, each once. */
export const typedIn = (log: readonly LogStep[]): string[] => [...new Set(log.flatMap(textsOf))];
