import type { Verdict } from "../core/exit-status";
import { type Audit, type Excuse, MUTATION_KINDS, type Survivor } from "./schema";
import type { Trial } from "./trial";

const MOST_SURVIVORS = 200;
const OUTCOMES = { pass: "still passes", fail: "fails", undecided: "is undecided" };

function survivorOf({ kind, file: { path }, when, place }: Trial, verdict: Verdict): Survivor {
  const description = `In ${path}, the task ${OUTCOMES[verdict]} when ${when()}.`;
  return { kind, expected: MUTATION_KINDS[kind], verdict, file: path, ...(place && { place: place() }), description };
}

/** Counts verdicts, and keeps the first of those that are wrong. */
export class Tally {
  readonly #counts = { fail: { tried: 0, handled: 0 }, pass: { tried: 0, handled: 0 } };
  readonly #survivors: Survivor[] = [];
  readonly #freed = new Map<string, NonNullable<Audit["freed"]>[number]>();

  hasExampleOf({ because }: Excuse): boolean {
    return this.#freed.has(because);
  }

  count(expected: "pass" | "fail", verdict: Verdict, survivor: () => Survivor): void {
    const count = this.#counts[expected];
    count.tried++;
    if (verdict === expected) count.handled++;
    else if (count.tried - count.handled <= MOST_SURVIVORS) this.#survivors.push(survivor());
  }

  add(trial: Trial, verdict: Verdict): void {
    const excuse = verdict === "pass" ? trial.judge?.() : undefined;
    if (excuse === undefined) {
      if (!trial.excuse) this.count(MUTATION_KINDS[trial.kind], verdict, () => survivorOf(trial, verdict));
    } else if (excuse !== "same" && !this.hasExampleOf(excuse)) {
      this.#freed.set(excuse.because, { by: excuse.by, because: excuse.because, example: survivorOf(trial, verdict) });
    }
  }

  get figures(): Audit {
    const { fail, pass } = this.#counts;
    const [mutations, handled] = [fail.tried + pass.tried, fail.handled + pass.handled];
    const kinds = Object.keys(MUTATION_KINDS);
    return {
      mutations,
      handled,
      score: mutations > 0 ? handled / mutations : null,
      wrong_solutions: { tried: fail.tried, failed: fail.handled },
      survivors: this.#survivors.toSorted((left, right) => kinds.indexOf(left.kind) - kinds.indexOf(right.kind)),
      freed: [...this.#freed.values()],
    };
  }
}
