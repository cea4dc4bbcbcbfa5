import type { ShownWindow } from "../../core/shown-windows";
import { isSameTitle } from "../../driver/log/titles";

/** Where a demonstration went: the page in a browser, or else the window. */
export type Destination = { address: string } | { class: string; title: string };

type Windows = readonly ShownWindow[] | undefined;

export interface WindowsOfRuns {
  demonstration: Windows;
  replays: readonly Windows[];
  /** The application was only opened. */
  untouched: Windows;
}

function destinationIn(windows: Windows): Destination | undefined {
  const active = windows?.find((window) => window.active);
  return active && (active.address ? { address: active.address } : { class: active.class, title: active.title });
}

/** A title that has only gained a mark of unsaved work names the same place. */
const isSamePlace = (one: Destination, other: Destination | undefined): boolean =>
  "title" in one && other && "title" in other ? isSameTitle(one.title, other.title) : Bun.deepEquals(one, other);

const wordsIn = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** A typed text that the destination does not show served something else, which the windows would leave unchecked. */
function isShown(typed: string, destination: Destination, windows: Windows): boolean {
  const address =
    "address" in destination ? (new URLSearchParams(`=${destination.address.replaceAll("&", " ")}`).get("") ?? "") : "";
  const title = windows?.find((window) => window.active)?.title ?? "";
  return `${address} ${title}`.toLowerCase().includes(wordsIn(typed).at(-1) ?? "");
}

/**
 * The place that the demonstration and each of its replays ended on, and that the application does not open at. Otherwise
 * why the windows are no goal, where that is worth saying.
 */
export function destinationOf(
  runs: WindowsOfRuns,
  typed: readonly string[],
): { destination?: Destination; doubt?: string } {
  const destination = destinationIn(runs.demonstration);
  if (!destination || !runs.untouched || isSamePlace(destination, destinationIn(runs.untouched))) return {};
  const place = JSON.stringify("address" in destination ? destination.address : destination.title);
  const doubted = (cause: string) => ({ doubt: `The demonstration ended on ${place}, but ${cause}.` });
  if ("address" in destination && destination.address.startsWith("chrome-error:"))
    return doubted("that is a page that did not load");
  if (runs.replays.length === 0 || runs.replays.some((replay) => !Bun.deepEquals(destinationIn(replay), destination)))
    return doubted("no replay shows that its steps always end there");
  const stray = typed.find((text) => !isShown(text, destination, runs.demonstration));
  return stray === undefined
    ? { destination }
    : doubted(`that does not show the ${JSON.stringify(stray)} that it typed`);
}
