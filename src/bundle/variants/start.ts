import type { Parameter } from "./family-schema";
import type { Rename } from "./whole-words";

/** Each is a share, from 0 to 1, of the range in which it varies. */
export type WindowPlace = Record<"x" | "y" | "width" | "height", number>;

/** How a variant's start differs from the demonstration's. It says nothing of the task. */
export interface Start {
  renames: Rename[];
  /** The files of the seed that the renames are made in. */
  files: string[];
  window?: WindowPlace | undefined;
}

export function startWith(
  parameters: readonly Parameter[],
  values: ReadonlyMap<string, string>,
  window: WindowPlace | undefined,
): Start {
  const seeded = parameters.filter(({ seed_files }) => seed_files.length > 0);
  return {
    renames: seeded.map(({ name, demonstrated }) => ({ from: demonstrated, to: values.get(name) ?? demonstrated })),
    files: [...new Set(seeded.flatMap(({ seed_files }) => seed_files))],
    ...(window && { window }),
  };
}
