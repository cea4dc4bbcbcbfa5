import type { Json } from "../../core/json";
import type { Path } from "../view";

export type ChangeKind = "added" | "removed" | "changed" | "moved";

/** One difference between two views, in any format. */
export interface Difference {
  kind: ChangeKind;
  /** Absent for `added`. A `moved` member has neither `before` nor `after`; edits inside it are changes of their own. */
  before?: Json;
  /** Absent for `removed`. */
  after?: Json;
  /** Set when only the spelling differs: a number written another way, or the same text split into other runs. */
  spelling?: true;
  /** Where the node is in the old view. Absent for `added`. */
  oldPath?: Path;
  /** Where the node is in the new view. Absent for `removed`. */
  newPath?: Path;
  /** For `added`, the array or object of the old view that lacks the node; for `removed`, that of the new view. */
  otherParent?: Path;
}

export interface Change extends Difference {
  /** Resolves to exactly this node: in the old view for `removed`, otherwise in the new one. `""` is the whole view. */
  pointer: string;
}
