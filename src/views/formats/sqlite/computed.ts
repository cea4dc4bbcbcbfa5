import { messageOf } from "../../../core/errors";
import { MAX_FILE_BYTES } from "../../../host/file-tree";
import { runApart } from "../../apart/run-apart";
import type { Allowance } from "../../limits";
import { failedWith } from "./errors";

/** Room for the largest value that is allowed, and for a copy of it. */
const FORMULA_MEBIBYTES = 176;

interface Measure {
  bytes: number;
  /** The first one of any query. */
  error?: { message: string; errcode: number | undefined };
}

/** `bun:sqlite` can limit nothing, so this has a connection of its own, which refuses to make a value that is too large. */
export function measureComputed({ file, queries }: { file: string; queries: readonly string[] }): Measure {
  const { DatabaseSync } = process.getBuiltinModule("node:sqlite");
  using database = new DatabaseSync(file, {
    enableDoubleQuotedStringLiterals: true,
    limits: { length: MAX_FILE_BYTES },
  });
  const measure: Measure = { bytes: 0 };
  for (const query of queries) {
    try {
      for (const { size } of database.prepare(query).iterate()) {
        measure.bytes += Number(size);
        if (measure.bytes > MAX_FILE_BYTES) return measure;
      }
    } catch (error) {
      if (failedWith(error, "TOOBIG")) return { bytes: Number.POSITIVE_INFINITY };
      measure.error ??= { message: messageOf(error), errcode: (error as { errcode?: number }).errcode };
    }
  }
  return measure;
}

/**
 * Charges the sizes that `queries` select from the database in `file`, and then throws the first error of any. They run in
 * another process, because SQLite keeps every step of a formula in memory, and this build of it cannot bound their sum.
 */
export function chargeComputed(file: string, queries: readonly string[], allowance: Allowance): void {
  const { bytes, error } = runApart<Measure>("sqlite", { file, queries }, { mebibytes: FORMULA_MEBIBYTES });
  allowance.spendComputed(bytes);
  if (error) throw Object.assign(new Error(error.message), { errcode: error.errcode });
}
