import type { Json } from "../../core/json";

/** What a comparison must know about a container of a normal form. */
export interface Traits {
  /** For an array, the index in the original view of each member. */
  origins?: number[];
  unordered?: boolean;
  /** Its order is content, whatever its members are. */
  ordered?: boolean;
  /** The elements whose order is content even though each has a name of its own. */
  sequences?: readonly string[];
  /** The fields by which two versions of a member are recognised, where the format says so. */
  pairBy?: string[];
  /** Everything in it was left out, so it equals its own absence. */
  hollow?: boolean;
  /** Set where the check has `new_keys`: the keys that are no damage if the seed lacks them, those of objects aside. */
  harmlessKeys?: ReadonlySet<string>;
  /** It is there only as the way to a `within` place. */
  partial?: boolean;
  /** Its inside has no counterpart in the original view. */
  rewritten?: boolean;
  /** An element of an office file, whose lengths and formula may be stored otherwise and look the same. */
  isOffice?: boolean;
  /** A cell whose formula may be any that reads the same cells and has the same result. */
  isAnyFormula?: boolean;
}

const traits = new WeakMap<object, Traits>();
const NO_TRAITS: Traits = {};

export const traitsOf = (value: Json | undefined): Traits =>
  (typeof value === "object" && value !== null && traits.get(value)) || NO_TRAITS;

export function withTraits<Value extends object>(value: Value, own: Traits): Value {
  traits.set(value, own);
  return value;
}

export const withTraitsOf = <Value extends object>(model: Json, value: Value): Value =>
  withTraits(value, traitsOf(model));
