import { SQLITE_COMPANION } from "../../core/sqlite-files";
import type { LogStep } from "../../driver/log/step";
import { isAlikeTitle } from "../../driver/log/titles";
import { isHidden, transientKind } from "../../state/transient";
import { chordOf, elementOf, type Nature, natureOf } from "./nature";

/** One step in a window, with the steps in the menu and the dialogs that it opened. */
export interface Move {
  /** The first step that is no wait, and its nature. */
  opener: LogStep;
  nature: Nature;
  steps: LogStep[];
  /** The last of `steps`, from the first one that went to another window. */
  inDialog: LogStep[];
  usesMenu: boolean;
  /** The window has another title afterwards, as when a click has opened a page. */
  retitles: boolean;
}

const SAVE_CHORD = "ctrl+s";

export const isWait = ({ operation }: LogStep): boolean => /^(waitFor|getAppState|screenshot|list\w+)$/.test(operation);

function documentsWrittenBy(steps: readonly LogStep[]): string[] {
  const paths = steps.flatMap(({ written = [] }) => written);
  return [...new Set(paths)].filter((path) => !isHidden(path) && !transientKind(path) && !SQLITE_COMPANION.test(path));
}

/** Without numbers, a log tells only a dialog from the window under it. */
const windowOf = ({ window }: LogStep) => window && (window.number ?? window.dialog);

/** Tells the steps that went to the window of `step`. */
export const inWindowOf =
  (step: LogStep | undefined) =>
  (other: LogStep): boolean =>
    !step?.window || !other.window || windowOf(other) === windowOf(step);

/** Tells the steps that went to an application's first window, or to another one in which a document was saved. */
export function inMainWindowOf(log: readonly LogStep[]): (step: LogStep) => boolean {
  const ordinary = log.filter(({ window }) => window && !window.dialog);
  const first = ordinary[0] ?? log.find(({ window }) => window);
  const firstOfEach = Map.groupBy(ordinary, ({ input }) => input.app)
    .values()
    .flatMap((steps) => steps.slice(0, 1));
  const tests = [first, ...firstOfEach, ...ordinary.filter((step) => chordOf(step) === SAVE_CHORD)].map(inWindowOf);
  return (step) => tests.some((test) => test(step));
}

/** `isAtHome` tells the window whose moves these are. A wait goes with the step that it waits for. */
export function movesOf(steps: readonly LogStep[], isAtHome: (step: LogStep) => boolean): Move[] {
  const moves: Move[] = [];
  let waits: LogStep[] = [];
  let previous: LogStep | undefined;
  for (const step of steps) {
    waits.push(step);
    if (isWait(step)) continue;
    const move = moves.at(-1);
    const inMenu =
      step.popup !== undefined ||
      /menu item$/.test(elementOf(step).role ?? "") ||
      (previous !== undefined && !previous.popup && elementOf(previous).role === "menu");
    if (move && !isAtHome(step)) {
      move.steps.push(...waits);
      move.inDialog.push(...waits);
    } else if (move && inMenu && move.inDialog.length === 0) {
      move.steps.push(...waits);
      // A list of completions opens by itself, and choosing from it ends nothing.
      move.usesMenu = move.opener.operation !== "typeText";
    } else
      moves.push({
        opener: step,
        nature: natureOf(step),
        steps: waits,
        inDialog: [],
        usesMenu: false,
        retitles: false,
      });
    [waits, previous] = [[], step];
  }
  moves.at(-1)?.steps.push(...waits);
  for (const [at, move] of moves.entries()) {
    const [before, after] = [move, moves[at + 1]].map((each) => each?.opener.window?.title);
    move.retitles = before !== undefined && after !== undefined && !isAlikeTitle(before, after);
  }
  return moves;
}

/** Whether a move can have changed anything but the view and the selection. */
export const mayAct = ({ nature, inDialog, usesMenu }: Move): boolean =>
  (nature !== "view" && nature !== "aim") || inDialog.length > 0 || usesMenu;

/** Whether a move can be the order to save. A bare Enter is none, though it may make the application write a journal. */
function mayOrderSave(move: Move): boolean {
  const isBareKey = move.nature === "unsure" && move.steps.length === 1 && chordOf(move.opener) !== undefined;
  return move.nature !== "edit" && !isBareKey && mayAct(move);
}

/**
 * The moves that saved, each with the documents that it wrote. Ctrl+S is one if a document was written after it. Another
 * move is one if it is no edit itself, and wrote a document while earlier work was unsaved: a file manager or a notebook,
 * which writes each change at once, has none. In a log that does not know its writes, only Ctrl+S saves.
 */
export function savesAmong(moves: readonly Move[]): Map<Move, string[]> {
  const knowsWrites = moves.some(({ steps }) => steps.some(({ written, pauseMs }) => written ?? pauseMs !== undefined));
  const saves = new Map<Move, string[]>();
  let hasUnsavedWork = false;
  for (const [at, move] of moves.entries()) {
    // A write may come a moment late, when the next steps have begun.
    const next = moves.findIndex((other, index) => index > at && mayAct(other));
    const until = (end: number) => documentsWrittenBy(moves.slice(at, end).flatMap(({ steps }) => steps));
    const written = until(next < 0 ? moves.length : next);
    const isChord = chordOf(move.opener) === SAVE_CHORD;
    const late = isChord && written.length === 0 && next >= 0 ? until(next + 1) : written;
    const maySave = mayOrderSave(move) && (hasUnsavedWork || saves.size > 0);
    if (isChord ? late.length > 0 || !knowsWrites : maySave && written.length > 0) saves.set(move, late);
    if (saves.has(move) || (mayAct(move) && written.length > 0)) hasUnsavedWork = false;
    else hasUnsavedWork ||= mayAct(move);
  }
  return saves;
}
