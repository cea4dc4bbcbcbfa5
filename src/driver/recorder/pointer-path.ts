import type { Point } from "../geometry";

const TOLERANCE = 2;

function distanceFromSegment(point: Point, from: Point, to: Point): number {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const along = ((point.x - from.x) * dx + (point.y - from.y) * dy) / (dx * dx + dy * dy || 1);
  const share = Math.max(0, Math.min(1, along));
  return Math.hypot(point.x - from.x - share * dx, point.y - from.y - share * dy);
}

/** The points between a path's ends that give it its shape: none for a straight line. */
export function cornersOf(path: readonly Point[], tolerance = TOLERANCE): Point[] {
  const [from, to] = [path[0], path.at(-1)];
  if (!from || !to) return [];
  const distances = path.map((point) => distanceFromSegment(point, from, to));
  const farthest = distances.reduce((best, distance, index) => (distance > (distances[best] ?? 0) ? index : best), 0);
  const corner = path[farthest];
  if (!corner || (distances[farthest] ?? 0) <= tolerance) return [];
  return [...cornersOf(path.slice(0, farthest + 1), tolerance), corner, ...cornersOf(path.slice(farthest), tolerance)];
}
