import type { Application, AppWindow } from "../targets/applications";
import { currentWindow } from "../targets/subject";
import type { ReplayStep } from "./step";
import { isAlikeTitle, isSameTitle, sharesWords } from "./titles";

/** How long the very title is awaited before one will do that differs in a date or the like. */
const ALIKE_AFTER_MS = 700;
export const ANY_TITLE_AFTER_MS = 2000;

type Named = NonNullable<ReplayStep["window"]>;

/** Finds the windows that a log names, and remembers which window each of its numbers stands for. */
export class WindowFinder {
  readonly #numbers = new Map<string, number>();
  readonly #titlesNeverSeen = new Set<string>();

  /** `home` is where the home lies this time. Titles often show it. */
  constructor(private readonly home: string | undefined) {}

  /** `waitedMs` is how long the step has waited. */
  find(windows: readonly AppWindow[], named: Named, waitedMs: number): AppWindow | undefined {
    const isOwn = ({ key }: AppWindow): boolean =>
      named.number !== undefined && this.#numbers.get(key) === named.number;
    const isAnothers = ({ key }: AppWindow): boolean =>
      named.number !== undefined && (this.#numbers.get(key) ?? named.number) !== named.number;
    const ofKind = windows.filter(({ dialog }) => dialog === named.dialog);
    const titled = ofKind.filter(({ title }) => isSameTitle(title, named.title));
    const settles = waitedMs >= ALIKE_AFTER_MS;
    const alike =
      settles || this.#titlesNeverSeen.has(named.title)
        ? ofKind.filter(({ title }) => this.#isAlike(title, named.title))
        : [];
    // An application may show a dialog again in the same window, or in a new one, so a number only gives a preference.
    const tiers = [
      titled.filter(isOwn),
      titled.filter((window) => !isAnothers(window)),
      alike.filter((window) => !isAnothers(window)),
      alike.filter((window) => window.dialog || titled.includes(window)),
    ];
    const candidates = tiers.find((tier) => tier.length > 0) ?? [];
    const found = candidates.find(({ active }) => active) ?? candidates.at(-1);
    if (found && !titled.includes(found)) this.#titlesNeverSeen.add(named.title);
    return found;
  }

  #isAlike(shown: string, named: string): boolean {
    return [shown, shown.replaceAll(this.home || "~", "~")].some((title) => isAlikeTitle(title, named));
  }

  /** For a line of format 1, which after a while accepts the current window of the same kind under another title. */
  findAnyway(application: Application, named: Named, patienceIsOver: boolean): AppWindow | undefined {
    if (patienceIsOver) this.#titlesNeverSeen.add(`any ${named.title}`);
    const current = currentWindow(application);
    // A dialog with quite another title is another dialog, such as a warning in place of "Save As".
    const couldBe = current.dialog === named.dialog && (!named.dialog || sharesWords(current.title, named.title));
    return couldBe && this.#titlesNeverSeen.has(`any ${named.title}`) ? current : undefined;
  }

  /** A step went to this window. */
  confirm({ key }: AppWindow, { number }: Named): void {
    if (number !== undefined) this.#numbers.set(key, number);
  }
}

export function describeWindows(windows: readonly Pick<AppWindow, "title" | "dialog">[]): string {
  return windows.map(({ title, dialog }) => `the ${dialog ? "dialog" : "window"} "${title}"`).join(", ") || "no window";
}
