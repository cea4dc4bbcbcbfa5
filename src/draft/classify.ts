import { PRIORS, type Prior } from "./priors";
import type { Row } from "./row";

export type Ruling =
  { is: "required" | "kept" | "rewritten"; because: string } | { is: "free"; because: string; prior?: Prior };

/**
 * The one decision about a place. What the demonstration changed is required and the rest is kept, unless a run shows
 * otherwise; only where none does may a prior speak. `rewritten` may be as the seed has it or as the demonstration does.
 */
export function classify(row: Row): Ruling {
  if (row.differsInRightRun) return { is: "free", because: "another run of the same steps wrote it differently" };
  if (row.differsInIdleRuns) return { is: "free", because: "it changes when the application is merely used" };
  const prior = PRIORS.find(({ applies }) => applies(row));
  if (prior) return { is: "free", because: prior.because, prior };
  if (row.change === "none") return { is: "kept", because: "the demonstration left it alone" };
  if (row.isMadeByIdleRun) return { is: "rewritten", because: "the application writes it without the task too" };
  return { is: "required", because: "the demonstration changed it, and no run shows that to be chance" };
}
