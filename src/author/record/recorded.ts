import { existsSync, rmSync } from "node:fs";
import { z } from "zod";
import { refusal } from "../../core/errors";
import { refuseNewerFormat } from "../../core/format-version";
import { isJsonObject } from "../../core/json";
import { QUIT_WAYS } from "../../desktop/quit";
import type { EndState } from "../../episode/end-state";
import { readRecord } from "../../host/input-file";
import { join } from "../../host/path";
import { publishPrivateFile } from "../../host/private-files";
import type { KeptProbe } from "../../witness/stage";

/** Also the name of its folder in a recipe. */
export const RECORDED_STAGE = "recorded";
const FORMAT_VERSION = 1;

const notesSchema = z.object({
  format_version: z.literal(FORMAT_VERSION),
  /** The path by which the application knew the home. */
  home_spelling: z.string(),
  /** Null when the person closed the desktop's window, so that the application could not close in good order. */
  quit: z.enum(QUIT_WAYS).nullable(),
});

/**
 * The home as a person left it, in a recipe's `recorded/`. A task is drafted from a replay, and only this can show that
 * the replay did what the person did.
 */
export class RecordedEnding {
  readonly folder: string;
  readonly home: string;
  private readonly notes: string;

  constructor(recipeFolder: string) {
    this.folder = join(recipeFolder, RECORDED_STAGE);
    this.home = join(this.folder, "home");
    this.notes = join(this.folder, "ending.json");
  }

  /** Adds what makes `home` a whole ending. */
  describe({ homeSpelling, quit }: EndState, screenshots: Record<"before" | "after", Buffer | undefined>): void {
    for (const [moment, png] of Object.entries(screenshots)) {
      if (png) publishPrivateFile(join(this.folder, `${moment}.png`), png);
    }
    const notes: z.infer<typeof notesSchema> = { format_version: FORMAT_VERSION, home_spelling: homeSpelling, quit };
    publishPrivateFile(this.notes, `${JSON.stringify(notes, null, 2)}\n`);
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }

  /** As a stage that must pass. Undefined when the recipe has no such ending. */
  asStage(): KeptProbe | undefined {
    if (!existsSync(this.notes)) return undefined;
    const stored = readRecord(this.notes, { code: "recipe_invalid", remedy: `Delete ${this.folder}.` });
    refuseNewerFormat(
      "recording",
      this.notes,
      isJsonObject(stored) ? stored.format_version : undefined,
      FORMAT_VERSION,
    );
    const { data, error } = notesSchema.safeParse(stored);
    if (error) throw this.damaged(z.prettifyError(error));
    const description = "The files as they were when the recording ended";
    return {
      name: RECORDED_STAGE,
      description,
      folder: this.folder,
      homeSpelling: data.home_spelling,
      quit: data.quit,
      isRight: true,
    };
  }

  private damaged(cause: string) {
    return refusal("recipe_invalid", `${this.notes} cannot be read: ${cause}`, `Delete ${this.folder}.`);
  }
}
