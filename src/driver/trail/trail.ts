import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "../../host/path";
import { makePrivateFolder } from "../../host/private-files";
import type { Variables } from "../../host/programs";
import type { Connections } from "../connections";
import { encodePng, readPixels } from "../x11/pixels";

/** Names the trail's folder while an episode is being kept. */
export const TRAIL_VARIABLE = "REA_TRAIL";
export const TRAIL_FILE = "trail.jsonl";
const PICTURES = "pictures";

export interface TrailStep {
  at: string;
  /** `computer` for one action on the whole screen, and otherwise the driver's operation. */
  tool: string;
  input: unknown;
  /** The answer, without its picture. A replayed step has none. */
  answer?: string;
  /** Where the pointer went, in pixels of the screen. */
  points: [number, number][];
  /** The screen after it, relative to the folder. */
  picture?: string;
}

type Line = TrailStep | { screen: string };

/** The steps of an episode and its screens, written as they come. A script's processes all add to the same one. */
export class Trail {
  constructor(private readonly folder: string) {
    makePrivateFolder(join(folder, PICTURES));
  }

  step(step: Omit<TrailStep, "at" | "picture">): void {
    this.#append({ at: new Date().toISOString(), ...step });
  }

  /** Keeps a picture of the screen as it is after the last step. */
  png(bytes: Uint8Array): void {
    this.#keep(bytes, () => bytes);
  }

  /** As `png`, from the display. A display that has gone gives none, and the episode reports that. */
  async photograph(connections: Connections): Promise<void> {
    const pixels = await connections
      .requireDisplay("keeping an episode")
      .then(async (x) => readPixels(x, await x.screen()))
      .catch(() => undefined);
    if (pixels) this.#keep(pixels.data, () => encodePng(pixels));
  }

  /** The first screen, and the steps in order. */
  async read(): Promise<{ start?: string; steps: TrailStep[] }> {
    // The pictures that are still to be written were queued before this.
    await new Promise(setImmediate);
    const path = join(this.folder, TRAIL_FILE);
    const first: { picture?: string } = {};
    const steps: TrailStep[] = [];
    // A process that was killed may have left half a line.
    for (const text of existsSync(path) ? readFileSync(path, "utf8").split("\n").slice(0, -1) : []) {
      const line: Line = JSON.parse(text);
      if (!("screen" in line)) steps.push(line);
      else if (existsSync(join(this.folder, line.screen))) (steps.at(-1) ?? first).picture = line.screen;
    }
    return { start: first.picture, steps };
  }

  /** Equal screens share a file. It is written once the actor has its answer. */
  #keep(content: Uint8Array, encode: () => Uint8Array): void {
    const screen = `${PICTURES}/${Bun.hash.xxHash3(content).toString(16).padStart(16, "0")}.png`;
    this.#append({ screen });
    const path = join(this.folder, screen);
    setImmediate(() => {
      try {
        if (!existsSync(path)) writeFileSync(path, encode(), { mode: 0o600 });
      } catch {
        // The step is then kept without its picture. A full disk is reported when the episode is written.
      }
    });
  }

  #append(line: Line): void {
    appendFileSync(join(this.folder, TRAIL_FILE), `${JSON.stringify(line)}\n`, { mode: 0o600 });
  }
}

/** The trail of the episode that is being kept on the desktop with these variables, if one is. */
export function trailIn(variables: Variables | undefined): Trail | undefined {
  const folder = variables?.[TRAIL_VARIABLE];
  return folder ? new Trail(folder) : undefined;
}
