import type { StopReason } from "../bundle/episode-file";
import { counted } from "../core/counted";
import type { Rate } from "./statistics";
import type { EvalResult } from "./summary";
import type { Unfairness } from "./unfairness";

export const STOP_WORDS: Readonly<Record<StopReason, string>> = {
  finish: "called finish",
  exit: "exited",
  crash: "crashed",
  timeout: "ran out of time",
  max_steps: "ran out of steps",
};

/** A share that is neither none nor all is never rounded to look so. */
export function percent(share: number): string {
  const whole = Math.round(share * 100);
  return `${share > 0 && whole === 0 ? "<1" : share < 1 && whole === 100 ? ">99" : whole}%`;
}

export const intervalWords = ({ interval }: Rate): string => interval?.map(percent).join(" to ") ?? "";

export const scoreWords = (score: number | null | undefined): string =>
  typeof score === "number" ? String(Number(score.toFixed(2))) : "–";

export const unfairnessWords = ({ kind, description, attempts }: Unfairness): string =>
  `${counted(attempts.length, "episode")} failed only by the same ${kind === "choice" ? "held choice" : "guard"}: ${description}`;

/** What a reader should know before trusting the rates. */
export function caveatsOf({ undecided, missing, stopped_by }: EvalResult): string[] {
  const cutShort = (["crash", "timeout", "max_steps"] as const).flatMap((reason) => {
    const count = stopped_by[reason];
    return count ? `The agent ${STOP_WORDS[reason]} in ${counted(count, "episode")}, graded as it was left.` : [];
  });
  return [
    ...(undecided > 0 ? [`No rate counts the ${counted(undecided, "undecided episode")}.`] : []),
    ...(missing > 0 ? [`Run the same command again to play the ${counted(missing, "missing episode")}.`] : []),
    ...cutShort,
  ];
}

/** A task's name, with its number if it is a variant other than the demonstration. */
export const labelOf = ({ name, variant }: { name: string; variant?: number }): string =>
  variant ? `${name}, variant ${variant}` : name;
