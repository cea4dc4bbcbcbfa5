import { OPS } from "unpdf/pdfjs";
import { sha256 } from "../../../core/sha256";
import { type Box, boxOf, IDENTITY, type Matrix, poseOf, roughly, rounded, shortHash, within } from "./geometry";
import type { PdfImage } from "./images";
import { type Font, type Glyph, PageText, type TextState } from "./page-text";

export type PageMarks = {
  text: string[];
  text_box?: Box;
  text_layout?: string;
  text_styles: Record<string, number>;
  pictures: { box: Box; pixels: string; turned?: number; mirrored?: true }[];
  /** Such as `fill #ff0000 [72,72,144,108] 5 points`. */
  drawings: string[];
};

/** What a page's operators refer to by name. */
export interface Resources {
  font(name: string): Font;
  /** Undefined for one that could not be decoded. */
  pixels(image: string | PdfImage): string | undefined;
}

/** A map or a plot has thousands of paths. Those past this many are summed up in one line. */
const LISTED_DRAWINGS = 200;
const FILLS = new Set<number>([OPS.fill, OPS.eoFill]);
const STROKES = new Set<number>([OPS.stroke, OPS.closeStroke]);
const [OUTLINED, INVISIBLE] = [1, 3];
/** How many numbers follow each step of a path: move, line, cubic curve, quadratic curve and close. */
const NUMBERS_OF_STEP = [2, 2, 6, 4, 0];

interface State extends TextState {
  fill: string;
  stroke: string;
  fillOpacity: number;
  strokeOpacity: number;
  lineWidth: number;
  isDashed: boolean;
  leading: number;
  textMode: number;
}

const inkOf = (colour: string, opacity: number): string =>
  opacity < 1 ? `${colour}/${rounded(opacity, 100)}` : colour;

/** Its count of points, and a hash of them unless its box says all, as for a rectangle or a level line. */
function outlineOf(path: ArrayLike<number>, [a, b, c, d, e, f]: Matrix): string {
  const [across, down, places] = [new Set<number>(), new Set<number>(), new Set<string>()];
  let points = 0;
  for (let at = 0; at < path.length; points++) {
    const end = at + 1 + (NUMBERS_OF_STEP[path[at] ?? 0] ?? 0);
    for (at++; at < end; at += 2) {
      const [x = 0, y = 0] = [path[at], path[at + 1]];
      const [left, top] = [roughly(a * x + c * y + e), roughly(b * x + d * y + f)];
      across.add(left);
      down.add(top);
      places.add(`${left},${top}`);
    }
  }
  const isItsBox = across.size <= 2 && down.size <= 2 && places.size === across.size * down.size;
  return `${points} points${isItsBox ? "" : ` ${shortHash([...places].sort().join(" "))}`}`;
}

/** Follows a page's operators, as PDF.js lists them, and notes what they put on the page. */
export class MarkReader {
  private readonly text: PageText;
  private readonly pictures: PageMarks["pictures"] = [];
  private readonly drawings: string[] = [];
  private readonly saved: State[] = [];
  private state: State;
  /** Each viewer draws a field or a note in its own way, so only the pictures of an annotation count, as in a stamp. */
  private inAnnotation = false;

  constructor(
    private readonly page: { width: number; height: number; transform: Matrix },
    private readonly resources: Resources,
  ) {
    this.text = new PageText(page.width, page.height);
    const text = { font: {}, fontSize: 0, characterSpacing: 0, wordSpacing: 0, stretch: 1, leading: 0, textMode: 0 };
    const inks = {
      fill: "#000000",
      stroke: "#000000",
      fillOpacity: 1,
      strokeOpacity: 1,
      lineWidth: 1,
      isDashed: false,
    };
    this.state = { matrix: page.transform, ...text, ...inks };
  }

  private save(matrix?: Matrix | null): void {
    this.saved.push({ ...this.state });
    if (matrix) this.state.matrix = within(this.state.matrix, matrix);
  }

  private restore(): void {
    this.state = this.saved.pop() ?? this.state;
  }

  private setFont(name: string, fontSize: number): void {
    Object.assign(this.state, { font: this.resources.font(name), fontSize });
  }

  private showText(glyphs: Glyph[]): void {
    const { textMode, fill, stroke, fillOpacity } = this.state;
    const colour = (textMode & 3) === INVISIBLE ? "invisible" : (textMode & 3) === OUTLINED ? stroke : fill;
    if (!this.inAnnotation) this.text.show(glyphs, this.state, inkOf(colour, fillOpacity));
  }

  private draw(description: string): void {
    if (!this.inAnnotation) this.drawings.push(description);
  }

  private paintPath(paint: number, [path]: (ArrayLike<number> | null)[], bounds: ArrayLike<number> | null): void {
    if (paint === OPS.endPath || !path || !bounds) return;
    const { matrix, fill, stroke, fillOpacity, strokeOpacity, lineWidth, isDashed } = this.state;
    const thickness = rounded(lineWidth * Math.hypot(matrix[0], matrix[1]), 10);
    const inks = [
      !STROKES.has(paint) && `fill ${inkOf(fill, fillOpacity)}`,
      !FILLS.has(paint) && `stroke ${inkOf(stroke, strokeOpacity)} ${thickness}${isDashed ? " dashed" : ""}`,
    ];
    this.draw(`${inks.filter(Boolean).join(" ")} [${boxOf(matrix, bounds)}] ${outlineOf(path, matrix)}`);
  }

  private paintImage(image: string | PdfImage): void {
    const pixels = this.resources.pixels(image);
    const { matrix } = this.state;
    if (pixels !== undefined) this.pictures.push({ box: boxOf(matrix), pixels, ...poseOf(matrix) });
  }

  private set<Key extends keyof State>(key: Key) {
    return (value: State[Key]): void => {
      this.state[key] = value;
    };
  }

  private readonly settings: Record<string, (value: never) => void> = {
    ca: this.set("fillOpacity"),
    CA: this.set("strokeOpacity"),
    D: ([dashes]: [number[]]) => this.set("isDashed")(dashes.length > 0),
    LW: this.set("lineWidth"),
    Font: ([name, size]: [string, number]) => this.setFont(name, size),
  };

  private readonly operators: Record<number, (...operands: never[]) => void> = {
    [OPS.save]: () => this.save(),
    [OPS.restore]: () => this.restore(),
    [OPS.paintFormXObjectBegin]: (matrix: Matrix | null) => this.save(matrix),
    [OPS.paintFormXObjectEnd]: () => this.restore(),
    [OPS.transform]: (...matrix: [...Matrix]) => this.set("matrix")(within(this.state.matrix, matrix)),
    [OPS.beginAnnotation]: (_id: string, _box: Box, placement: Matrix, own: Matrix) => {
      this.inAnnotation = true;
      this.state.matrix = within(within(this.page.transform, placement), own);
    },
    [OPS.setGState]: (entries: [string, never][]) => {
      for (const [key, value] of entries) if (Object.hasOwn(this.settings, key)) this.settings[key]?.(value);
    },
    [OPS.setLineWidth]: this.set("lineWidth"),
    [OPS.setDash]: (dashes: number[]) => this.set("isDashed")(dashes.length > 0),
    [OPS.setFillRGBColor]: this.set("fill"),
    [OPS.setStrokeRGBColor]: this.set("stroke"),
    [OPS.setFillColorN]: () => this.set("fill")("pattern"),
    [OPS.setStrokeColorN]: () => this.set("stroke")("pattern"),
    [OPS.setFillTransparent]: () => this.set("fill")("invisible"),
    [OPS.setStrokeTransparent]: () => this.set("stroke")("invisible"),
    [OPS.beginText]: () => this.text.startLine(IDENTITY),
    [OPS.setTextMatrix]: (matrix: Matrix) => this.text.startLine(matrix),
    [OPS.moveText]: (x: number, y: number) => this.text.move(x, y),
    [OPS.setLeadingMoveText]: (x: number, y: number) => {
      this.state.leading = -y;
      this.text.move(x, y);
    },
    [OPS.nextLine]: () => this.text.move(0, -this.state.leading),
    [OPS.setLeading]: this.set("leading"),
    [OPS.setCharSpacing]: this.set("characterSpacing"),
    [OPS.setWordSpacing]: this.set("wordSpacing"),
    [OPS.setHScale]: (percent: number) => this.set("stretch")(percent / 100),
    [OPS.setTextRenderingMode]: this.set("textMode"),
    [OPS.setFont]: (name: string, size: number) => this.setFont(name, size),
    [OPS.showText]: (glyphs: Glyph[]) => this.showText(glyphs),
    [OPS.constructPath]: this.paintPath.bind(this),
    [OPS.shadingFill]: () => this.draw("gradient"),
    [OPS.paintSolidColorImageMask]: () => this.draw(`fill ${this.state.fill} [${boxOf(this.state.matrix)}] 5 points`),
    [OPS.paintImageXObject]: (name: string) => this.paintImage(name),
    [OPS.paintInlineImageXObject]: (image: PdfImage) => this.paintImage(image),
    [OPS.paintImageMaskXObject]: (mask: PdfImage | { data: string }) =>
      this.paintImage(typeof mask.data === "string" ? mask.data : (mask as PdfImage)),
  };

  read({ fnArray, argsArray }: { fnArray: number[]; argsArray: (never[] | null)[] }): PageMarks {
    for (const [index, operator] of fnArray.entries()) this.operators[operator]?.(...(argsArray[index] ?? []));
    const { drawings, pictures, text } = this;
    const unlisted = drawings.splice(LISTED_DRAWINGS);
    if (unlisted.length > 0) drawings.push(`${unlisted.length} more, sha256 ${sha256(unlisted.join("\n"))}`);
    const box = text.box();
    return {
      text: text.lines(),
      ...(box && { text_box: box, text_layout: text.layout() }),
      text_styles: text.styles,
      pictures,
      drawings,
    };
  }
}
