import { checkpointIndex } from "../capture-format/history";
import { BASELINE, type CapturedState } from "../capture-format/state";
import { refusal } from "../core/errors";

export interface NamedCheckpoint {
  name: string;
  index: number;
}

/** From the state that a task starts in to the state that solves it. */
export interface CheckpointSpan {
  seed: NamedCheckpoint;
  end: NamedCheckpoint;
}

/** What `--seed-checkpoint` and `--end-checkpoint` mean: by default, the baseline and the last checkpoint. */
export function checkpointSpan(state: CapturedState, seedName = BASELINE, endName?: string): CheckpointSpan {
  const named = (name: string): NamedCheckpoint => ({ name, index: checkpointIndex(state, name) });
  const [seed, end] = [named(seedName), named(endName ?? state.checkpoints.at(-1)?.name ?? BASELINE)];
  if (seed.index <= end.index) return { seed, end };
  throw refusal(
    "checkpoints_out_of_order",
    `The seed checkpoint "${seed.name}" comes after the end checkpoint "${end.name}".`,
    `The capture's order is: ${state.checkpoints.map(({ name }) => name).join(", ")}.`,
  );
}
