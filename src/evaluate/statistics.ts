/** The normal quantile for a two-sided interval of 95%. */
const Z = 1.959964;

export const mean = (values: readonly number[]): number | null =>
  values.length > 0 ? values.reduce((sum, value) => sum + value, 0) / values.length : null;

export interface Rate {
  /** Null where nothing was decided. */
  rate: number | null;
  /** Wilson's 95% interval. */
  interval: [number, number] | null;
}

export function rateOf(passed: number, decided: number): Rate {
  if (decided === 0) return { rate: null, interval: null };
  const rate = passed / decided;
  const centre = (passed + Z ** 2 / 2) / (decided + Z ** 2);
  const half = (Z * Math.sqrt(passed * (1 - rate) + Z ** 2 / 4)) / (decided + Z ** 2);
  return { rate, interval: [passed === 0 ? 0 : centre - half, passed === decided ? 1 : centre + half] };
}

/** The chance that at least one of `k` attempts passes, drawn without replacement from those that were decided. */
export function passAtK(passed: number, decided: number, k: number): number {
  let allFail = 1;
  for (let drawn = 0; drawn < k; drawn++) allFail *= Math.max(0, decided - passed - drawn) / (decided - drawn);
  return 1 - allFail;
}

/** Every k up to ten, and then the powers of two, the round numbers and `most` itself. */
export function usualKs(most: number): number[] {
  const isUsual = (k: number) => k <= 10 || k === most || (k & (k - 1)) === 0 || /^[125]0+$/.test(String(k));
  return Array.from({ length: most }, (_, index) => index + 1).filter(isUsual);
}
