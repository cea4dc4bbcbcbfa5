import { inWindowOf, type Move, mayAct, movesOf } from "./moves";
import { chordOf, elementOf } from "./nature";

/** Moves that together do one thing. */
export type Group = readonly Move[];

const isClick = (move: Move): boolean => move.opener.operation === "click";

const endsGroup = ({ nature, inDialog, usesMenu }: Move): boolean =>
  inDialog.length > 0 || usesMenu || nature === "switch";

/** Whether a move goes somewhere that does not depend on where the group has left the cursor. */
function startsAfresh(move: Move, [first]: Group): boolean {
  const chord = chordOf(move.opener);
  if (chord === "ctrl+Home" || chord === "ctrl+End") return true;
  if (chord) return first?.nature === "command" && chord === chordOf(first.opener);
  // After a shortcut, what is typed may be a place to go to or a word to find, on which a menu then acts.
  return isClick(move) && (move.nature !== "command" || (endsGroup(move) && first?.nature !== "command"));
}

/** Cuts at saves, after a dialog, a menu or a switch, and where an edit is followed by a fresh start. */
export function groupsOf(moves: readonly Move[], isSave: (move: Move) => boolean): Group[] {
  let open: Move[] = [];
  const groups = [open];
  const cut = (): void => {
    open = [];
    groups.push(open);
  };
  for (const move of moves) {
    const hasEdited = open.some(({ nature }) => nature === "edit" || nature === "command");
    if (hasEdited && startsAfresh(move, open)) cut();
    if (!isSave(move)) open.push(move);
    if (isSave(move) || endsGroup(move)) cut();
  }
  // A cell of a list may be a switch, so a click on one that nothing follows is tried too.
  const maySwitch = (move: Move) => isClick(move) && elementOf(move.opener).role === "table cell";
  const onlyLeaves = ([first, ...rest]: Group) =>
    first &&
    chordOf(first.opener) === "Escape" &&
    rest.every((move) => !mayAct(move) || (isClick(move) && move.nature === "unsure" && !endsGroup(move)));
  return groups.filter((group) => group.some((move) => mayAct(move) || maySwitch(move)) && !onlyLeaves(group));
}

/** The groups among the steps in a move's dialog, without the step that closes it. */
export function groupsInDialog({ inDialog }: Move): Group[] {
  const moves = movesOf(inDialog, inWindowOf(inDialog.find(({ window }) => window)));
  return groupsOf(moves.slice(0, -1), () => false);
}

/** The moves with which a group only chooses what it then acts on. */
export const leadInOf = (group: Group): Group => group.slice(0, Math.max(0, group.findIndex(mayAct)));

/**
 * The moves to leave out. The lead-in stays, since later steps may need the selection or the tab that it chose. So does a
 * click that gave the window the title under which they expect it.
 */
export function ownMovesOf(group: Group): Group {
  const arrival = group.findLastIndex((move) => move.retitles && isClick(move) && !endsGroup(move));
  const rest = group.slice(arrival + 1);
  return rest.slice(leadInOf(rest).length).filter(({ opener }) => opener.operation !== "arrangeWindow");
}

/** Shares out neighbours evenly, so that there are at most `limit` shares. */
export function sharesOf(groups: readonly Group[], limit: number): Group[][] {
  const shares = Map.groupBy(groups, (_, at) => Math.floor((at * limit) / Math.max(groups.length, limit)));
  return [...shares.values()];
}
