import type { Connections } from "../connections";
import { DriverError } from "../errors";
import { type Box, contains, type Point } from "../geometry";
import { blockedAreas } from "../observing/screenshots";
import { listApplications } from "../targets/applications";
import type { XConnection } from "../x11/connection";
import { hasWindowManager, listPopups, topLevelAt, topLevelOf, unlessGone } from "../x11/windows";

/** Keeps `act` away from the blocked applications of a user's own desktop. */
export class Guard {
  constructor(
    private readonly connections: Connections,
    private readonly x: XConnection,
  ) {}

  get isNeeded(): boolean {
    return !this.connections.access.isEnvironment;
  }

  /** What a picture must not show. */
  async hiddenAreas(): Promise<Box[]> {
    if (!this.isNeeded) return [];
    const { windows, popups } = await blockedAreas(this.connections);
    return [...windows, ...popups];
  }

  /** Throws if input would reach a blocked application: a press at `pointer`, or with `keys`, a key. */
  async require(input: { pointer?: Point; keys?: boolean }): Promise<void> {
    if (!this.isNeeded) return;
    const { x } = this;
    const blocked = (await listApplications(this.connections)).filter((each) => each.blocked);
    if (blocked.length === 0) return;
    const { rootX, rootY } = await x.request("QueryPointer", x.root);
    // Without a window manager, keys may go to whatever is under the pointer.
    const point = input.pointer ?? ((await hasWindowManager(x)) ? undefined : { x: rootX, y: rootY });
    const [hit, popups] = await Promise.all([point && topLevelAt(x, point), listPopups(x)]);
    for (const { pid, windows } of blocked) {
      const frames = await Promise.all(
        windows.map(({ client }) => client && topLevelOf(x, client.id).catch(unlessGone)),
      );
      // An open menu takes all input, wherever it is aimed.
      const takesInput = ({ type, bounds }: (typeof popups)[number]): boolean =>
        !["tooltip", "notification"].includes(type) || (point !== undefined && contains(bounds, point));
      const reached =
        (hit && frames.includes(hit)) ||
        (input.keys && windows.some(({ active }) => active)) ||
        popups.some((popup) => popup.pid === pid && takesInput(popup));
      if (!reached) continue;
      throw new DriverError("app_blocked", "This input would reach a blocked application, which is painted black.", {
        remediation: "Click another window, or use that application yourself.",
      });
    }
  }
}
