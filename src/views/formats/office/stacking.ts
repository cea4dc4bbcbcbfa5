import type { XmlElement } from "../../view";
import { sortedBy } from "./elements";

/** In millimetres. */
export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Each pair of shapes is looked at. A page with more keeps the order that it has. */
const MOST_SHAPES = 300;
/** Frames that share less than this only touch. */
const TOUCHING = 0.5;

function overlap(one: Box | undefined, other: Box | undefined): boolean {
  if (!one || !other) return true;
  const areApart = (start: "x" | "y", size: "width" | "height"): boolean =>
    one[start] + one[size] - TOUCHING <= other[start] || other[start] + other[size] - TOUCHING <= one[start];
  return !(areApart("x", "width") || areApart("y", "height"));
}

const atLevel = (shape: XmlElement, level: number): XmlElement =>
  level === 0 ? shape : { ...shape, attributes: { ...shape.attributes, above: String(level) } };

/**
 * Shapes in one order for all the stackings that look alike: which of two is on top shows only where they overlap.
 * `above` counts the layers of shapes under one.
 * A shape without a known box overlaps all. Those at one level go by `keyOf`, and then from the top left.
 */
export function restacked(
  shapes: readonly XmlElement[],
  boxOf: (shape: XmlElement) => Box | undefined,
  keyOf: (shape: XmlElement) => string,
): XmlElement[] {
  if (shapes.length > MOST_SHAPES) return shapes.map(atLevel);
  const placed: { shape: XmlElement; box: Box | undefined; level: number }[] = [];
  for (const shape of shapes) {
    const box = boxOf(shape);
    const level = placed.reduce((most, under) => (overlap(under.box, box) ? Math.max(most, under.level + 1) : most), 0);
    placed.push({ shape, box, level });
  }
  // Along a slant, so that shapes in a row or a column are not tied, and a nudge does not swap them.
  const distance = ({ box }: (typeof placed)[number]): number => (box ? box.y + box.x / Math.PI : 0);
  placed.sort((one, other) => distance(one) - distance(other));
  return sortedBy(placed, ({ level, shape }) => `${String(level).padStart(3)} ${keyOf(shape)}`).map(
    ({ shape, level }) => atLevel(shape, level),
  );
}
