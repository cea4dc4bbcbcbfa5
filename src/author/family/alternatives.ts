import type { CheckResult } from "../../checks/result";
import { type Check, isGroup } from "../../checks/task/check-schema";
import type { Candidate } from "./candidate";
import { isAsWritten } from "./occurrences";
import { sitesOf } from "./task-sites";

/**
 * The checks without those alternatives that a probe never took and that might still hold the demonstration's value in
 * some encoding, which would let the old value pass. One is safe if it has every value of its group, each as a plain
 * text. `graded` has the results of these checks for each probe.
 */
export function withSafeAlternatives(
  checks: readonly Check[],
  graded: readonly (readonly CheckResult[])[],
  candidates: readonly Candidate[],
): Check[] {
  const sitesIn = (check: Check) => sitesOf({ name: "", prompt: "", checks: [check] }, candidates);
  return checks.map((check, at) => {
    if (!isGroup(check)) return check;
    const results = graded.map((each) => each[at]?.checks ?? []);
    const members = withSafeAlternatives(check.checks, results, candidates);
    if (check.kind !== "any_of") return { ...check, checks: members };
    const needed = new Set(sitesIn(check).map(({ candidate }) => candidate));
    const isSafe = (member: Check, place: number): boolean => {
      if (results.some((each) => each[place]?.verdict === "pass")) return true;
      const sites = sitesIn(member);
      const arePlain = sites.every(
        ({ candidate, spellings }) => candidate.kind === "text" && spellings.some(isAsWritten),
      );
      return arePlain && new Set(sites.map(({ candidate }) => candidate)).size === needed.size;
    };
    return { ...check, checks: members.filter(isSafe) };
  });
}
