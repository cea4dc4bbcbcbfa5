import { type Box, IDENTITY, type Matrix, roughly, rounded, shortHash, within } from "./geometry";

export interface Font {
  name?: string;
  fontMatrix?: Matrix;
  vertical?: boolean;
}

/** A number moves the pen back, in thousandths of the font's size. */
export type Glyph = number | { unicode: string; width: number; isSpace: boolean };

export interface TextState {
  matrix: Matrix;
  font: Font;
  fontSize: number;
  characterSpacing: number;
  wordSpacing: number;
  stretch: number;
}

/** In font sizes: a wider gap is a space, and a longer step off the baseline is a new line. */
const [WORD_GAP, LINE_STEP] = [0.15, 0.7];
const RIGHT_TO_LEFT =
  /[\p{sc=Hebrew}\p{sc=Arabic}](?:[\p{sc=Hebrew}\p{sc=Arabic}\p{M} ]*[\p{sc=Hebrew}\p{sc=Arabic}])?/gu;
const LIGATURES = /[\ufb00-\ufb06\ufb50-\ufdff\ufe70-\ufefc]/g;

/** Puts glyphs together into lines, in the order in which the page draws them. Those off the page are left out. */
export class PageText {
  /** How many characters are in each font, size and colour. */
  readonly styles: Record<string, number> = {};
  private text = "";
  private readonly extent: Box = [Infinity, Infinity, -Infinity, -Infinity];
  /** Where each line starts, and each change of style in it. `from` is its place in the text. */
  private readonly stretches: { style: string; x: number; y: number; from: number }[] = [];
  private isNewLine = true;
  private lineStart = IDENTITY;
  private advance = 0;
  private penX = 0;
  private penY = 0;

  constructor(
    private readonly width: number,
    private readonly height: number,
  ) {}

  startLine(at: Matrix): void {
    [this.lineStart, this.advance] = [at, 0];
  }

  move(x: number, y: number): void {
    this.startLine(within(this.lineStart, [1, 0, 0, 1, x, y]));
  }

  show(glyphs: Glyph[], state: TextState, colour: string): void {
    const { font, fontSize, characterSpacing, wordSpacing, stretch } = state;
    const [a, b, c, d, startX, startY] = within(state.matrix, this.lineStart);
    const [stepX, stepY] = font.vertical ? [-c, -d] : [a * stretch, b * stretch];
    const [size, step] = [Math.abs(fontSize) * Math.hypot(c, d), Math.hypot(stepX, stepY) || 1];
    const unit = fontSize * (font.fontMatrix?.[0] ?? 0.001);
    const { extent } = this;
    // A font that is embedded in part gets a random prefix.
    const style = `${(font.name ?? "").replace(/^[A-Z]{6}\+/, "")} ${rounded(size, 2)} ${colour}`;
    let count = 0;
    for (const glyph of glyphs) {
      if (typeof glyph === "number") {
        this.advance -= (glyph * fontSize) / 1000;
        continue;
      }
      const x = startX + this.advance * stepX;
      const y = startY + this.advance * stepY;
      const width = glyph.width * unit;
      this.advance += width + characterSpacing + (glyph.isSpace ? wordSpacing : 0);
      if (x < -size || y < -size || x > this.width + size || y > this.height + size) continue;
      const along = ((x - this.penX) * stepX + (y - this.penY) * stepY) / step;
      const across = ((y - this.penY) * stepX - (x - this.penX) * stepY) / step;
      if (Math.abs(across) > LINE_STEP * size) {
        this.text += "\n";
        this.isNewLine = true;
      } else if (along > WORD_GAP * size || along < -2 * size) this.text += " ";
      this.text += glyph.unicode;
      this.penX = x + (width + characterSpacing) * stepX;
      this.penY = y + (width + characterSpacing) * stepY;
      if (glyph.unicode === " ") continue;
      if (this.isNewLine || (count === 0 && this.stretches.at(-1)?.style !== style))
        this.stretches.push({ style, x, y, from: this.text.length - glyph.unicode.length });
      this.isNewLine = false;
      count++;
      extent[0] = Math.min(extent[0], x);
      extent[1] = Math.min(extent[1], y);
      extent[2] = Math.max(extent[2], this.penX);
      extent[3] = Math.max(extent[3], this.penY);
    }
    if (count > 0) this.styles[style] = (this.styles[style] ?? 0) + count;
  }

  /** From the start of the first baseline to the end of the last. */
  box(): Box | undefined {
    return Number.isFinite(this.extent[0]) ? (this.extent.map((edge) => rounded(edge)) as Box) : undefined;
  }

  /** A hash of where each line and each style starts. A line with a digit may hold the date, whose width varies, so only its height counts. */
  layout(): string {
    const lines = this.text.split("\n");
    let [line, end, hasDigit] = [0, -1, false];
    const starts = this.stretches.map(({ style, x, y, from }) => {
      while (from > end) {
        const text = lines[line++] ?? "";
        [end, hasDigit] = [end + text.length + 1, /\d/.test(text)];
      }
      return `${style} ${hasDigit ? "" : roughly(x)} ${roughly(y)}`;
    });
    return shortHash(starts.join("\n"));
  }

  lines(): string[] {
    return this.text
      .replace(RIGHT_TO_LEFT, (run) => [...run].reverse().join(""))
      .replace(LIGATURES, (ligature) => ligature.normalize("NFKC"))
      .replace(/[^\S\n]+/g, " ")
      .split("\n")
      .map((line) => line.trim())
      .filter((line) => line !== "");
  }
}
