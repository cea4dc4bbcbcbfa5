import type { FileView } from "../views/view";
import type { Excuse, MutationKind } from "./schema";
import type { AuditedFile } from "./scope";

/** One altered end state, ready to be graded. */
export interface Trial {
  kind: MutationKind;
  file: AuditedFile;
  /** What stands in the file's place. */
  altered: FileView;
  /** The nodes that grading it has to read. */
  cost: number;
  /** Completes "the task still passes when …". */
  when(): string;
  place?(): string;
  /** Set when it is known beforehand that the task may pass it. It is then graded only to have an example. */
  excuse?: Excuse | undefined;
  /** Asked once the task has passed it. `same` means that only the spelling was altered, so that it does not count. */
  judge?(): Excuse | "same" | undefined;
}

/** Trials in the order of their worth. A series that is cut short leaves the audit incomplete. */
export type Series = Iterator<Trial>;
