import { mapLogTexts } from "../../bundle/variants/log-texts";
import type { ReplayStep } from "../../driver/log/step";
import { type Candidate, enteredIn } from "./candidate";
import { isAsWritten, occurrencesIn, replaced, withoutOverlaps, writtenIn } from "./occurrences";
import type { SlotTable } from "./slot-table";

/** The log with a mark wherever it enters a value, and wherever a title, a name or a path then shows a text. */
export function logTemplate(
  log: readonly ReplayStep[],
  candidates: readonly Candidate[],
  table: SlotTable,
): ReplayStep[] {
  return mapLogTexts(log, (text, { role, position, isNumber }) => {
    const stretchesOf = (candidate: Candidate) => {
      const { kind, typedAt = -1, seedFiles } = candidate;
      if (role === "entered") return enteredIn(text, candidate);
      if (seedFiles.length > 0) return writtenIn(text, candidate);
      if (kind !== "text" || position < typedAt) return [];
      // A file may be named after the value, in a spelling of its own.
      return occurrencesIn(text, candidate).filter(
        ({ spellings }) => spellings.some(isAsWritten) || text.includes("/"),
      );
    };
    const found = candidates.flatMap((candidate) => stretchesOf(candidate).map((each) => ({ ...each, candidate })));
    return replaced(text, withoutOverlaps(found), ({ candidate, spellings: [spelling = candidate.spelling] }) =>
      table.mark(
        candidate.name,
        spelling,
        isNumber,
        role === "entered" ? `step ${position + 1} of the oracle` : undefined,
      ),
    );
  });
}
