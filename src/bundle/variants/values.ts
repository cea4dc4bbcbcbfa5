import { sha256 } from "../../core/sha256";
import type { Parameter } from "./family-schema";
import type { Values } from "./marks";
import type { WindowPlace } from "./start";

// Stored families rely on this arithmetic: a change to it changes what variant N is.

const MOST_VARIANTS = 1_000_000;
const GOLDEN_SECTION = 0.618;

export const sizeOf = ({ parts }: Pick<Parameter, "parts">): number =>
  parts.reduce((size, part) => size * part.length, 1);

/** The first part counts most, so index 0 is the lowest value and the last index the highest. */
export function valueAtIndex({ parts }: Pick<Parameter, "parts">, index: number): string {
  let [value, left] = ["", index];
  for (const part of parts.toReversed())
    [value, left] = [part[left % part.length] + value, Math.floor(left / part.length)];
  return value;
}

/** Each combination of the distinguishing parameters once, and the demonstration. */
export function variantCountOf(parameters: readonly Parameter[]): number {
  const combinations = parameters.reduce((count, each) => count * (each.distinguishes ? sizeOf(each) : 1), 1);
  return Math.min(MOST_VARIANTS, combinations + 1);
}

const shareOf = (seed: string): number => Number.parseInt(sha256(seed).slice(0, 8), 16) / 2 ** 32;
const commonDivisor = (left: number, right: number): number => (right ? commonDivisor(right, left % right) : left);

/** A permutation of 0 to `size` − 1 that puts neighbours far apart. */
function scattered(index: number, size: number, name: string): number {
  let stride = Math.ceil(size * GOLDEN_SECTION);
  while (commonDivisor(stride, size) !== 1) stride++;
  return (index * stride + Math.floor(shareOf(name) * size)) % size;
}

/** The variant's number is read as digits, one for each distinguishing parameter. Each digit also moves with those before it. */
export function valuesOf(parameters: readonly Parameter[], variant: number): Values {
  if (variant === 0) return new Map(parameters.map(({ name, demonstrated }) => [name, demonstrated]));
  const index = variant - 1;
  let period = 1;
  return new Map(
    parameters.map((parameter) => {
      const size = sizeOf(parameter);
      const digit = parameter.distinguishes ? Math.floor(index / period) + (index % period) : index;
      if (parameter.distinguishes) period *= size;
      return [parameter.name, valueAtIndex(parameter, scattered(digit % size, size, parameter.name))];
    }),
  );
}

export function windowPlaceOf(variant: number): WindowPlace {
  const share = (side: string): number => Math.round(shareOf(`${side} ${variant}`) * 100) / 100;
  return { x: share("x"), y: share("y"), width: share("width"), height: share("height") };
}
