import type { AccessibleApplication } from "../atspi/application";
import { type Element, flatten } from "../atspi/element";
import { type Box, contains, intersection, type Point } from "../geometry";
import { type Pixels, readPixels } from "../x11/pixels";
import { boundsOf } from "../x11/windows";
import type { Action } from "./action";
import { scrollDistance } from "./scroll-distance";

const SCROLLING_ROLES = /^(scroll pane|document .*|table|tree|tree table|list|list box|terminal)$/;
/** A browser tells of new places at most this often, so one that has stood for longer is final. */
const PLACES_LAG_MS = 550;
/** Under a Wayland compositor a window draws only once its last frame has been shown, and looks still until then. */
const COMPOSITOR_LAG_MS = 1500;
const LOOK_MS = 40;
const ROUNDING_PIXELS = 2;

/** How far something has scrolled, in pixels. Undefined when that cannot be told. */
export interface Movement {
  /** What scrolled. */
  area: Box;
  /** Known only in a page. */
  element?: Element;
  pixels: number | undefined;
}

/** Something under the pointer that may scroll, and in a page those of its children whose places would show that. */
interface Candidate {
  area: Box;
  element?: Element;
  markers: Element[];
}

function cropped({ width, data }: Pixels, from: Box, to: Box): Pixels {
  const rows = Array.from({ length: to.height }, (_, row) => {
    const start = ((to.y - from.y + row) * width + to.x - from.x) * 4;
    return data.subarray(start, start + to.width * 4);
  });
  return { width: to.width, height: to.height, data: Buffer.concat(rows) };
}

/** The innermost first. Any element of a page may scroll, and nothing says which do. */
function candidatesAt(elements: readonly Element[], point: Point, window: Box): Candidate[] {
  const there = elements.flatMap((element) =>
    element.box && contains(element.box, point) ? [{ element, area: element.box, markers: [] }] : [],
  );
  const page = there.find(({ element }) => element.role === "document web")?.element;
  if (!page) {
    const scrolls = ({ role, text }: Element) =>
      SCROLLING_ROLES.test(role) || (role === "text" && text?.includes("\n"));
    return [{ area: there.findLast(({ element }) => scrolls(element))?.area ?? window, markers: [] }];
  }
  const inPage = flatten(page);
  return there
    .filter(({ element }) => inPage.includes(element))
    .map(({ element, area }) => {
      // The first and the last may be pinned in place.
      const { children } = element;
      const markers = [children[children.length >> 1], children[0], children.at(-1)];
      return { element, area, markers: [...new Set(markers.filter((each) => each !== undefined))] };
    })
    .reverse();
}

/** Measures what a turn of the wheel moves. Once something has moved, only that is watched. */
export class ScrollGauge {
  #picture!: Pixels;
  #offsets: (number | undefined)[][] = [];

  private constructor(
    private readonly action: Action,
    private readonly application: AccessibleApplication | undefined,
    private candidates: Candidate[],
    private readonly area: Box,
    private readonly look: () => Promise<Pixels>,
    private readonly axis: "x" | "y",
  ) {}

  static async at(action: Action, point: Point, axis: "x" | "y"): Promise<ScrollGauge> {
    const x = await action.connections.requireDisplay("scrolling");
    const { client, bounds } = action.subject.window;
    const source = client && (await action.connections.display())?.rootless ? client.id : x.root;
    const [whole, view] = await Promise.all([boundsOf(x, source), action.viewIfAny()]);
    const found = candidatesAt(view?.tree.elements ?? [], point, bounds);
    const area = intersection(found.at(-1)?.area ?? bounds, whole) ?? whole;
    const candidates = found.map((each) => ({ ...each, area: intersection(each.area, area) ?? area }));
    const look = () => readPixels(x, { ...area, x: area.x - whole.x, y: area.y - whole.y }, source);
    const gauge = new ScrollGauge(action, view?.tree.application, candidates, area, look, axis);
    [gauge.#picture, gauge.#offsets] = await Promise.all([look(), gauge.#readOffsets()]);
    return gauge;
  }

  /** Whether it goes by the places of elements. Pictures can be compared only while they overlap. */
  get followsElements(): boolean {
    return (this.candidates[0]?.markers.length ?? 0) > 0;
  }

  /** How far each marker lies from the corner of its candidate. Only scrolling changes that. */
  #readOffsets(): Promise<(number | undefined)[][]> {
    const placeOf = async ({ ref, space }: Element) =>
      ((await this.application?.extents(ref))?.[this.axis] ?? Number.NaN) * space.scale;
    return Promise.all(
      this.candidates.map(async ({ element, markers }) => {
        if (!element || markers.length === 0) return [];
        const [own = 0, ...places] = await Promise.all([element, ...markers].map(placeOf));
        return places.map((place) => (Number.isNaN(place - own) ? undefined : Math.round(place - own)));
      }),
    );
  }

  /** By the page's own account, the movement of each candidate, in the direction of `sign`. */
  #reported(offsets: (number | undefined)[][], sign: number): number[] {
    return offsets.map((now, at) => {
      const moves = now.map(
        (offset, marker) => ((this.#offsets[at]?.[marker] ?? Number.NaN) - (offset ?? Number.NaN)) * sign,
      );
      // Rounding makes a difference of one pixel.
      return Math.max(0, ...moves.filter((move) => move > 1));
    });
  }

  /** By the pictures, the movement of each candidate since the last one was taken. */
  async #seen(sign: number): Promise<(number | undefined)[]> {
    const { action, candidates, area } = this;
    const before = this.#picture;
    const deadline = performance.now() + ((await action.connections.display())?.rootless ? COMPOSITOR_LAG_MS : 0);
    for (; ; await Bun.sleep(LOOK_MS)) {
      this.#picture = await this.look();
      const seen = candidates.map(({ area: part }) => {
        const [first, second] = [cropped(before, area, part), cropped(this.#picture, area, part)];
        return first.data.equals(second.data) ? 0 : scrollDistance(first, second, this.axis === "y", sign);
      });
      if (seen.some(Boolean) || performance.now() >= deadline) return seen;
    }
  }

  /** What has moved in the direction of `sign` since the last call, and how far. */
  async movement(sign: number): Promise<Movement> {
    const { action, candidates, area } = this;
    await action.awaitPage();
    await action.settle();
    const seen = await this.#seen(sign);
    let [offsets, reported] = [this.#offsets, candidates.map(() => 0)];
    const hasMarkers = candidates.some(({ markers }) => markers.length > 0);
    for (let since = performance.now(); hasMarkers && performance.now() - since < PLACES_LAG_MS; ) {
      const now = await this.#readOffsets();
      if (!Bun.deepEquals(now, offsets)) since = performance.now();
      [offsets, reported] = [now, this.#reported(now, sign)];
      if (reported.some((pixels, at) => pixels > 0 && Math.abs(pixels - (seen[at] ?? 0) * sign) <= 1)) break;
      await Promise.all([action.awaitPage(), Bun.sleep(LOOK_MS)]);
    }
    // An outer element reports its own scrolling. One that only moved along has a picture that moved too, so it comes second.
    const byReport = reported.findLastIndex((pixels) => pixels > 0);
    const at = byReport >= 0 ? byReport : seen.findIndex((pixels) => pixels);
    const moved = candidates[at];
    this.#offsets = moved ? [offsets[at] ?? []] : offsets;
    if (!moved)
      return { area: candidates.at(-1)?.area ?? area, pixels: seen.every((each) => each === 0) ? 0 : undefined };
    const [told = 0, shown] = [reported[at], (seen[at] ?? 0) * sign];
    // A long list may keep its few rows in place and give them other texts, so that they move less than the picture.
    const isTold = byReport >= 0 && told >= shown - ROUNDING_PIXELS;
    this.candidates = [isTold ? moved : { ...moved, markers: [] }];
    return { area: moved.area, element: moved.element, pixels: isTold ? told : shown };
  }

  /** Whether what has moved goes on without the wheel, as a ticker or a growing log does. */
  async movesByItself(sign: number): Promise<boolean> {
    await Bun.sleep(PLACES_LAG_MS);
    return Boolean((await this.movement(sign)).pixels);
  }
}
