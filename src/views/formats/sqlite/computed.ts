import { MAX_FILE_BYTES } from "../../../host/file-tree";
import type { Allowance } from "../../limits";
import { failedWith } from "./errors";

/**
 * Charges the sizes that `queries` select from the database in `file`, and then throws the first error of any.
 * `bun:sqlite` can limit nothing, so this has a connection of its own, which refuses to make a value that is too large.
 */
export function chargeComputed(file: string, queries: readonly string[], allowance: Allowance): void {
  const { DatabaseSync } = process.getBuiltinModule("node:sqlite");
  using database = new DatabaseSync(file, {
    enableDoubleQuotedStringLiterals: true,
    limits: { length: MAX_FILE_BYTES },
  });
  const errors: unknown[] = [];
  for (const query of queries) {
    try {
      for (const { size } of database.prepare(query).iterate()) allowance.spendComputed(Number(size));
    } catch (error) {
      errors.push(error);
      allowance.spendComputed(failedWith(error, "TOOBIG") ? Number.POSITIVE_INFINITY : 0);
    }
  }
  if (errors.length > 0) throw errors[0];
}
