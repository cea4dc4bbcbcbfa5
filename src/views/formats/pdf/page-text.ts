import { type Box, boxOf, IDENTITY, type Matrix, roughly, rounded, shortHash, within } from "./geometry";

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

/** What one operator put on the page. `slant` is empty for text that is upright. */
export interface ShownText {
  words: number;
  box: Box;
  slant: string;
}

/** In font sizes: a wider gap is a space or a new column, and a longer step off the baseline is a new line. */
const [WORD_GAP, COLUMN_GAP, LINE_STEP] = [0.15, 1, 0.7];
const LETTER_HEIGHT = 0.7;
/** A font that is embedded in part gets a random prefix. */
export const SUBSET_PREFIX = /^[A-Z]{6}\+/;
const UPRIGHT = "1,0,0,-1";
const DATE_OR_TIME = /\b(?:19|20)\d\d\b|\d:\d\d|\d[./-]\d\d?[./-]\d/;
const RIGHT_TO_LEFT =
  /[\p{sc=Hebrew}\p{sc=Arabic}](?:[\p{sc=Hebrew}\p{sc=Arabic}\p{M} ]*[\p{sc=Hebrew}\p{sc=Arabic}])?/gu;
const LIGATURES = /[\ufb00-\ufb06\ufb50-\ufdff\ufe70-\ufefc]/g;

/** Puts glyphs together into lines, in the order in which the page draws them. Those off the page are left out. */
export class PageText {
  /** How many characters are in each font, size and colour. */
  readonly styles: Record<string, number> = {};
  private text = "";
  private readonly extent: Box = [Infinity, Infinity, -Infinity, -Infinity];
  /** Each line, cut at its columns and where its style changes. `from` is a stretch's place in the text. */
  private readonly stretches: { style: string; x: number; y: number; end: number; from: number }[] = [];
  private isNewStretch = true;
  private isNewWord = true;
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

  show(glyphs: Glyph[], state: TextState, colour: string): ShownText | undefined {
    const { font, fontSize, characterSpacing, wordSpacing, stretch } = state;
    const [a, b, c, d, startX, startY] = within(state.matrix, this.lineStart);
    const [stepX, stepY] = font.vertical ? [-c, -d] : [a * stretch, b * stretch];
    const [size, step] = [Math.abs(fontSize) * Math.hypot(c, d), Math.hypot(stepX, stepY) || 1];
    const unit = fontSize * (font.fontMatrix?.[0] ?? 0.001);
    const { extent } = this;
    const style = `${(font.name ?? "").replace(SUBSET_PREFIX, "")} ${rounded(size, 2)} ${colour}`;
    let [count, words, firstAdvance, lastAdvance] = [0, 0, 0, 0];
    for (const glyph of glyphs) {
      if (typeof glyph === "number") {
        this.advance -= (glyph * fontSize) / 1000;
        continue;
      }
      const x = startX + this.advance * stepX;
      const y = startY + this.advance * stepY;
      const width = glyph.width * unit;
      const start = this.advance;
      this.advance += width + characterSpacing + (glyph.isSpace ? wordSpacing : 0);
      if (x < -size || y < -size || x > this.width + size || y > this.height + size) continue;
      const along = ((x - this.penX) * stepX + (y - this.penY) * stepY) / step;
      const across = ((y - this.penY) * stepX - (x - this.penX) * stepY) / step;
      const isNewLine = Math.abs(across) > LINE_STEP * size;
      const gap = isNewLine ? "\n" : along > WORD_GAP * size || along < -2 * size ? " " : "";
      this.isNewStretch ||= isNewLine || Math.abs(along) > COLUMN_GAP * size;
      this.isNewWord ||= gap !== "" || glyph.unicode === " ";
      this.text += gap + glyph.unicode;
      this.penX = x + (width + characterSpacing) * stepX;
      this.penY = y + (width + characterSpacing) * stepY;
      if (glyph.unicode === " ") continue;
      const last = this.stretches.at(-1);
      if (last?.style === style && !this.isNewStretch) last.end = this.penX;
      else this.stretches.push({ style, x, y, end: this.penX, from: this.text.length - glyph.unicode.length });
      if (this.isNewWord) words++;
      this.isNewStretch = this.isNewWord = false;
      if (count++ === 0) firstAdvance = start;
      lastAdvance = start + width;
      extent[0] = Math.min(extent[0], x);
      extent[1] = Math.min(extent[1], y);
      extent[2] = Math.max(extent[2], this.penX);
      extent[3] = Math.max(extent[3], this.penY);
    }
    if (count === 0) return undefined;
    this.styles[style] = (this.styles[style] ?? 0) + count;
    const slant = [a * stretch, b * stretch, c, d].map((part) => rounded((part * fontSize) / size, 20)).join();
    const box = boxOf([stepX, stepY, c, d, startX, startY], [firstAdvance, 0, lastAdvance, LETTER_HEIGHT * fontSize]);
    return { words, box, slant: slant === UPRIGHT ? "" : slant };
  }

  /** From the start of the first baseline to the end of the last. */
  box(): Box | undefined {
    return Number.isFinite(this.extent[0]) ? (this.extent.map((edge) => rounded(edge)) as Box) : undefined;
  }

  /**
   * Hashes of where each stretch starts and ends. A date may be another one in each run, and move its line sideways. So
   * where such lines start is hashed apart, and a replay can free that alone.
   */
  layout(): { text_layout: string; date_layout?: string } {
    const lines = this.text.split("\n");
    const dated: number[] = [];
    let [line, lineEnd, isDated] = [0, -1, false];
    const places = this.stretches.map(({ style, x, y, end, from }) => {
      while (from > lineEnd) {
        const text = lines[line++] ?? "";
        [lineEnd, isDated] = [lineEnd + text.length + 1, DATE_OR_TIME.test(text)];
      }
      if (isDated) dated.push(roughly(x));
      return `${style} ${(isDated ? [y] : [y, x, end]).map(roughly)}`;
    });
    return {
      text_layout: shortHash(places.join("\n")),
      ...(dated.length > 0 && { date_layout: shortHash(dated.join()) }),
    };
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
