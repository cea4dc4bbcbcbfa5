import type { Stage } from "../build-format/witness";
import { sha256 } from "../core/sha256";
import type { Box } from "../driver/geometry";
import { folderTree } from "../host/folder-tree";
import { type Html, html } from "./html";
import { readScreenshot, type Screenshot, sharedFrame } from "./screenshot";
import { remark } from "./widgets";

const MOMENTS = ["before", "after"] as const;

/** The screenshots of one page. Each is embedded once, however often it is shown. */
export class Pictures {
  readonly #embedded = new Map<string, Screenshot & { id: string }>();
  #enlargements = 0;

  image(screenshot: Screenshot, { x, y, width, height }: Box, description: string): Html {
    const { id } = this.#embedded.getOrInsert(sha256(screenshot.png), {
      ...screenshot,
      id: `picture-${this.#embedded.size}`,
    });
    return html`<svg class="picture" role="img" aria-label="${description}" viewBox="${x} ${y} ${width} ${height}"><use href="#${id}"/></svg>`;
  }

  /** The whole screen opens on a click or Enter, and closes on Escape. */
  #enlargeable(screenshot: Screenshot, frame: Box, description: string): Html {
    const id = `enlarged-${this.#enlargements++}`;
    return html`<button popovertarget="${id}" title="Show the whole screen">${this.image(screenshot, frame, description)}</button>
<div id="${id}" popover><button popovertarget="${id}" title="Close">${this.image(screenshot, screenshot.whole, description)}</button></div>`;
  }

  /** Before and after, side by side. Undefined when neither was taken. */
  pair(folder: string, { name, screenshots }: Pick<Stage, "name" | "screenshots">): Html | undefined {
    const taken = MOMENTS.filter((moment) => screenshots[moment]);
    const read = taken.map((moment) => readScreenshot(folderTree(folder), screenshots[moment]));
    const frame = sharedFrame(read.filter((screenshot) => screenshot !== undefined));
    const figures = taken.map((moment, at) => {
      const shown = read[at]
        ? this.#enlargeable(read[at], frame, `The screen ${moment} ${name}`)
        : remark(`The screenshot ${screenshots[moment]} cannot be read.`);
      return html`<figure><figcaption>${moment}</figcaption>${shown}</figure>`;
    });
    return figures.length > 0 ? html`<div class="pair">${figures}</div>` : undefined;
  }

  definitions(): Html {
    const images = [...this.#embedded.values()].map(
      ({ id, whole, png }) =>
        html`<image id="${id}" width="${whole.width}" height="${whole.height}" href="data:image/png;base64,${png.toString("base64")}"/>`,
    );
    return html`<svg class="definitions" aria-hidden="true"><defs>${images}</defs></svg>`;
  }
}
