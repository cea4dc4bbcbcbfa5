export interface ScreenSize {
  width: number;
  height: number;
}

export const DEFAULT_SCREEN: ScreenSize = { width: 1280, height: 800 };
const SMALLEST_SIDE = 320;
const LARGEST_SIDE = 7680;

export const SCREEN_SIZE_RULE = `a size such as 1920x1080, with sides from ${SMALLEST_SIDE} to ${LARGEST_SIDE}`;

/** Undefined unless `text` keeps to SCREEN_SIZE_RULE. */
export function parseScreenSize(text = ""): ScreenSize | undefined {
  const [width = 0, height = 0] = /^(\d+)[x×](\d+)$/i.exec(text)?.slice(1).map(Number) ?? [];
  return [width, height].every((side) => side >= SMALLEST_SIDE && side <= LARGEST_SIDE) ? { width, height } : undefined;
}

export function screenSizeText({ width, height }: ScreenSize): string {
  return `${width}x${height}`;
}
