import { OPS } from "unpdf/pdfjs";
import { sha256 } from "../../../core/sha256";
import { type Box, boxOf, IDENTITY, type Matrix, outlineOf, poseOf, rounded, shortHash, within } from "./geometry";
import type { PdfImage } from "./images";
import { type Font, type Glyph, PageText, type TextState } from "./page-text";
import { type Clip, overlapOf, Painting } from "./painting";

export type PageMarks = {
  text: string[];
  text_box?: Box;
  text_layout?: string;
  date_layout?: string;
  text_styles: Record<string, number>;
  pictures: { box: Box; pixels: string; turned?: number; mirrored?: true }[];
  /** Such as `fill #ff0000 [72,72,144,108] 5 points`. */
  drawings: string[];
  painting?: string;
};

/** As PDF.js lists them. */
export interface Operators {
  fnArray: number[];
  argsArray: (never[] | null)[];
}

/** What a page's operators refer to by name. */
export interface Resources {
  font(name: string): Font;
  /** Undefined for one that could not be decoded. */
  pixels(image: string | PdfImage): string | undefined;
  /** A hash of a gradient or a tiling, given the operands that choose it. */
  pattern(operands: unknown[]): string;
  isLayerShown(layer: unknown): boolean;
}

/** A map or a plot has thousands of paths. Those past this many are summed up in one line. */
const LISTED_DRAWINGS = 200;
const FILLS = new Set<number>([OPS.fill, OPS.eoFill]);
const STROKES = new Set<number>([OPS.stroke, OPS.closeStroke]);
const [OUTLINED, FILLED_AND_OUTLINED, INVISIBLE] = [1, 2, 3];
const PLAIN_BLENDING = "source-over";

interface State extends TextState {
  fill: string;
  stroke: string;
  fillOpacity: number;
  strokeOpacity: number;
  lineWidth: number;
  dashes: number[];
  lineCap: number;
  lineJoin: number;
  blendMode: string;
  isMasked: boolean;
  clip: Clip;
  leading: number;
  rise: number;
  textMode: number;
}

const inkOf = (colour: string, opacity: number): string =>
  opacity < 1 ? `${colour}/${rounded(opacity, 100)}` : colour;

/** Follows a page's operators, as PDF.js lists them, and notes what they put on the page. */
export class MarkReader {
  private readonly text: PageText;
  private readonly pictures: PageMarks["pictures"] = [];
  private readonly drawings: string[] = [];
  private readonly saved: State[] = [];
  private state: State;
  private readonly painting: Painting;
  private isClipping = false;
  /** For each stretch of marked content that is open, whether it is a layer that is switched off. */
  private readonly hiddenLayers: boolean[] = [];

  constructor(
    private readonly page: { width: number; height: number; transform: Matrix },
    private readonly resources: Resources,
  ) {
    this.text = new PageText(page.width, page.height);
    const box: Box = [0, 0, Math.ceil(page.width), Math.ceil(page.height)];
    this.painting = new Painting(box);
    const text = { font: {}, fontSize: 0, characterSpacing: 0, wordSpacing: 0, stretch: 1, leading: 0, textMode: 0 };
    const inks = {
      fill: "#000000",
      stroke: "#000000",
      fillOpacity: 1,
      strokeOpacity: 1,
      lineWidth: 1,
      dashes: [],
      lineCap: 0,
      lineJoin: 0,
    };
    const effects = { blendMode: PLAIN_BLENDING, isMasked: false, clip: { box, outlines: "" }, rise: 0 };
    this.state = { matrix: page.transform, ...text, ...inks, ...effects };
  }

  private save(matrix?: Matrix | null, bounds?: ArrayLike<number> | null): void {
    this.saved.push({ ...this.state });
    if (matrix) this.state.matrix = within(this.state.matrix, matrix);
    if (bounds) this.clipTo(boxOf(this.state.matrix, bounds));
  }

  private clipTo(box: Box, outline = ""): void {
    const { clip } = this.state;
    this.state.clip = {
      box: overlapOf(clip.box, box),
      outlines: outline ? shortHash(clip.outlines + outline) : clip.outlines,
    };
  }

  private paint(kind: string, count: number, box: Box, ...effects: (string | false)[]): void {
    const { clip, blendMode, isMasked } = this.state;
    this.painting.add(kind, count, box, clip, [
      ...effects,
      blendMode !== PLAIN_BLENDING && blendMode,
      isMasked && "masked",
      this.hiddenLayers.includes(true) && "hidden",
    ]);
  }

  private restore(): void {
    this.state = this.saved.pop() ?? this.state;
  }

  private setFont(name: string, fontSize: number): void {
    Object.assign(this.state, { font: this.resources.font(name), fontSize });
  }

  private showText(glyphs: Glyph[]): void {
    const { textMode, fill, stroke, fillOpacity, rise } = this.state;
    const colour = (textMode & 3) === INVISIBLE ? "invisible" : (textMode & 3) === OUTLINED ? stroke : fill;
    const shown = this.text.show(glyphs, this.state, inkOf(colour, fillOpacity));
    const outline = [OUTLINED, FILLED_AND_OUTLINED].includes(textMode & 3) && `mode ${textMode} ${stroke}`;
    if (shown) this.paint("words", shown.words, shown.box, shown.slant, outline, rise !== 0 && `raised ${rise}`);
  }

  private draw(ink: string, box: Box, outline: string, ...effects: (string | false)[]): void {
    this.drawings.push(`${ink} [${box}] ${outline}`.trimEnd());
    this.paint("drawings", 1, box, ...effects);
  }

  private paintPath(paint: number, [path]: (ArrayLike<number> | null)[], bounds: ArrayLike<number> | null): void {
    const { isClipping } = this;
    this.isClipping = false;
    if (!path || !bounds) return;
    const { matrix, fill, stroke, fillOpacity, strokeOpacity, lineWidth, dashes, lineCap, lineJoin } = this.state;
    const [box, { points, hash }] = [boxOf(matrix, bounds), outlineOf(path, matrix)];
    const scaled = (length: number): number => rounded(length * Math.hypot(matrix[0], matrix[1]), 10);
    const dashed = dashes.length > 0 ? ` dashed ${dashes.map(scaled).join("/")}` : "";
    const inks = [
      !STROKES.has(paint) && `fill ${inkOf(fill, fillOpacity)}`,
      !FILLS.has(paint) && `stroke ${inkOf(stroke, strokeOpacity)} ${scaled(lineWidth)}${dashed}`,
    ];
    const ends = !FILLS.has(paint) && lineCap + lineJoin > 0 && `ends ${lineCap} ${lineJoin}`;
    if (paint !== OPS.endPath) this.draw(inks.filter(Boolean).join(" "), box, `${points} points ${hash}`, ends);
    if (isClipping) this.clipTo(box, hash);
  }

  /** A stencil has no colours of its own, and is painted in `ink`. */
  private paintImage(image: string | PdfImage, ink = ""): void {
    const pixels = this.resources.pixels(image);
    if (pixels === undefined) return;
    const { matrix, fillOpacity } = this.state;
    const box = boxOf(matrix);
    this.pictures.push({ box, pixels, ...poseOf(matrix) });
    this.paint("pictures", 1, box, inkOf(ink, fillOpacity));
  }

  private readonly beginClip = (): void => {
    this.isClipping = true;
  };

  private set<Key extends keyof State>(key: Key) {
    return (value: State[Key]): void => {
      this.state[key] = value;
    };
  }

  private readonly settings: Record<string, (value: never) => void> = {
    ca: this.set("fillOpacity"),
    CA: this.set("strokeOpacity"),
    D: ([dashes]: [number[]]) => this.set("dashes")(dashes),
    LC: this.set("lineCap"),
    LJ: this.set("lineJoin"),
    BM: this.set("blendMode"),
    SMask: this.set("isMasked"),
    LW: this.set("lineWidth"),
    Font: ([name, size]: [string, number]) => this.setFont(name, size),
  };

  private readonly operators: Record<number, (...operands: never[]) => void> = {
    [OPS.save]: () => this.save(),
    [OPS.restore]: () => this.restore(),
    [OPS.paintFormXObjectBegin]: this.save.bind(this),
    [OPS.paintFormXObjectEnd]: () => this.restore(),
    [OPS.transform]: (...matrix: [...Matrix]) => this.set("matrix")(within(this.state.matrix, matrix)),
    [OPS.beginAnnotation]: (_id: string, _box: Box, placement: Matrix, own: Matrix) =>
      this.set("matrix")(within(within(this.page.transform, placement), own)),
    [OPS.beginGroup]: ({ matrix, bbox }: { matrix: Matrix | null; bbox: ArrayLike<number> | null }) => {
      this.save();
      if (bbox) this.clipTo(boxOf(within(this.state.matrix, matrix ?? IDENTITY), bbox));
    },
    [OPS.endGroup]: () => this.restore(),
    [OPS.clip]: this.beginClip,
    [OPS.eoClip]: this.beginClip,
    [OPS.beginMarkedContent]: () => this.hiddenLayers.push(false),
    [OPS.beginMarkedContentProps]: (tag: string, layer: unknown) =>
      this.hiddenLayers.push(tag === "OC" && !this.resources.isLayerShown(layer)),
    [OPS.endMarkedContent]: () => this.hiddenLayers.pop(),
    [OPS.setGState]: (entries: [string, never][]) => {
      for (const [key, value] of entries) if (Object.hasOwn(this.settings, key)) this.settings[key]?.(value);
    },
    [OPS.setLineWidth]: this.set("lineWidth"),
    [OPS.setDash]: this.set("dashes"),
    [OPS.setLineCap]: this.set("lineCap"),
    [OPS.setLineJoin]: this.set("lineJoin"),
    [OPS.setFillRGBColor]: this.set("fill"),
    [OPS.setStrokeRGBColor]: this.set("stroke"),
    [OPS.setFillColorN]: (...operands) => this.set("fill")(`pattern ${this.resources.pattern(operands)}`),
    [OPS.setStrokeColorN]: (...operands) => this.set("stroke")(`pattern ${this.resources.pattern(operands)}`),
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
    [OPS.setTextRise]: this.set("rise"),
    [OPS.setCharSpacing]: this.set("characterSpacing"),
    [OPS.setWordSpacing]: this.set("wordSpacing"),
    [OPS.setHScale]: (percent: number) => this.set("stretch")(percent / 100),
    [OPS.setTextRenderingMode]: this.set("textMode"),
    [OPS.setFont]: (name: string, size: number) => this.setFont(name, size),
    [OPS.showText]: (glyphs: Glyph[]) => this.showText(glyphs),
    [OPS.constructPath]: this.paintPath.bind(this),
    [OPS.shadingFill]: (name: string) => {
      const { clip, matrix, fillOpacity } = this.state;
      const gradient = this.resources.pattern([name, matrix]);
      this.draw(`gradient ${inkOf(gradient, fillOpacity)}`, clip.box, "");
    },
    [OPS.paintSolidColorImageMask]: () => this.draw(`fill ${this.state.fill}`, boxOf(this.state.matrix), "5 points"),
    [OPS.paintImageXObject]: (name: string) => this.paintImage(name),
    [OPS.paintInlineImageXObject]: (image: PdfImage) => this.paintImage(image),
    [OPS.paintImageMaskXObject]: (mask: PdfImage | { data: string }) =>
      this.paintImage(typeof mask.data === "string" ? mask.data : (mask as PdfImage), this.state.fill),
  };

  read({ fnArray, argsArray }: Operators): PageMarks {
    for (const [index, operator] of fnArray.entries()) this.operators[operator]?.(...(argsArray[index] ?? []));
    const { drawings, pictures, text } = this;
    const unlisted = drawings.splice(LISTED_DRAWINGS);
    if (unlisted.length > 0) drawings.push(`${unlisted.length} more, sha256 ${sha256(unlisted.join("\n"))}`);
    const [box, painting] = [text.box(), this.painting.hash()];
    return {
      text: text.lines(),
      ...(box && { text_box: box, ...text.layout() }),
      text_styles: text.styles,
      pictures,
      drawings,
      ...(painting && { painting }),
    };
  }
}
