import type { XConnection } from "../driver/x11/connection";
import { type ClientWindow, listWindows, waitForWindows } from "../driver/x11/windows";
import { arrange, isArranged } from "./arrangement";
import type { Desktop } from "./desktop";
import { type AwaitedWindow, awaitMainWindow, type Expectation, type Readiness, windowsOfEach } from "./main-window";
import type { Launch, SideProgram } from "./session-shell";

/** One of a desktop's several applications. */
export interface Member extends AwaitedWindow {
  title: string;
  launch: Launch;
}

/** The application that an error is about. One that has yet to be started has no program. */
export interface Culprit {
  title: string;
  program?: SideProgram;
  status?: number | null | undefined;
}

const FOREVER_MS = 2 ** 30;
/** An application may move or resize its window while it loads. One that keeps doing so has its way. */
const ARRANGING_ROUNDS = 3;

/** Two starts of one program race for its profile, and two windows of one class can be told apart only by their age. */
const mustTakeTurns = (one: Member, other: Member): boolean =>
  one.launch.command[0] === other.launch.command[0] || one.classes.some((name) => other.classes.includes(name));

/** Several applications on one desktop. They start at once, and end up in the same places whichever is quicker. */
export class Lineup {
  /** The first application to have ended with an error. */
  crash: Culprit | undefined;
  readonly started = new Map<Member, Culprit>();
  private readonly crashed = Promise.withResolvers<undefined>();

  /** The first of the `members` has been launched, as `first`. */
  constructor(
    private readonly desktop: Desktop,
    private readonly x: XConnection,
    readonly members: readonly Member[],
    first: SideProgram,
  ) {
    if (members[0]) this.follow(members[0], first);
  }

  private follow(member: Member, program: SideProgram): void {
    const { title } = member;
    this.started.set(member, { title, program });
    void program.exited.then((status) => {
      if (!status) return;
      this.crash ??= { title, program, status };
      this.crashed.resolve(undefined);
    });
  }

  /** The window of each member that has one. */
  async windows(): Promise<(ClientWindow | undefined)[]> {
    return windowsOfEach(await listWindows(this.x), this.members);
  }

  /** Starts the others, and resolves when all are ready and in place. Undefined when one of them crashes first. */
  ready(expected: Expectation, signal: AbortSignal): Promise<Readiness | undefined> {
    return Promise.race([this.startAndArrange({ ...expected, lineup: this.members }, signal), this.crashed.promise]);
  }

  private async startAndArrange(expected: Expectation, signal: AbortSignal): Promise<Readiness> {
    const { desktop, x, members } = this;
    const start = async (member: Member, at: number): Promise<void> => {
      const awaited = members.slice(0, at).findLastIndex((earlier) => mustTakeTurns(earlier, member));
      const isShown = (all: ClientWindow[]) => windowsOfEach(all, members)[awaited];
      if (awaited >= 0) await waitForWindows(x, isShown, { timeoutMs: FOREVER_MS, signal });
      // A session of its own is what makes a process an application's.
      this.follow(member, desktop.startBeside({ ...member.launch, command: ["setsid", ...member.launch.command] }));
    };
    await Promise.all(members.map((member, at) => at > 0 && start(member, at)));
    const ofAll = (all: ClientWindow[]) => {
      const found = windowsOfEach(all, members);
      return found.every((window) => window !== undefined) && found;
    };
    for (let round = 1; ; round++) {
      // Arranged at once, so that the loading, the moving and the change of focus are all waited out together.
      await arrange(x, (await waitForWindows(x, ofAll, { timeoutMs: FOREVER_MS, signal })) ?? [], signal);
      const readiness = await awaitMainWindow(x, desktop.processes, expected, signal);
      const windows = await listWindows(x);
      const mains = ofAll(windows);
      if (round === ARRANGING_ROUNDS || (mains && (await isArranged(x, mains, windows)))) return readiness;
    }
  }
}
