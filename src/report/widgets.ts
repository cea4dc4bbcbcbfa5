import { type Content, type Html, html } from "./html";

export type Tone = "good" | "warn" | "bad" | "quiet";

/** A tone is never told by colour alone. */
export const SIGNS: Readonly<Record<Tone, string>> = { good: "✓", warn: "!", bad: "✕", quiet: "–" };

const ITEMS_PER_FOLD = 500;

export const badge = (tone: Tone, text: string): Html =>
  html`<span class="badge ${tone}"><span aria-hidden="true">${SIGNS[tone]}</span> ${text}</span>`;

export const remark = (text: Content): Html => html`<p class="remark">${text}</p>`;

export const fold = (summary: Content, body: Content, open = false): Html =>
  html`<details${open && html` open`}><summary>${summary}</summary>${body}</details>`;

export const numeral = (count: number): string => count.toLocaleString("en");

export const tally = (count: number, noun: string) => [numeral(count), count === 1 ? noun : `${noun}s`] as const;

export function duration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  return seconds < 60 ? `${(milliseconds / 1000).toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** Shows the first items and folds the rest in portions. A browser lays out no closed fold, so long lists stay quick. */
export function portioned(items: readonly Html[], shown: number, wrap: (portion: readonly Html[]) => Html): Html {
  const folds: Html[] = [];
  for (let from = shown; from < items.length; from += ITEMS_PER_FOLD) {
    const portion = items.slice(from, from + ITEMS_PER_FOLD);
    const label = `${numeral(from + 1)} to ${numeral(from + portion.length)} of ${numeral(items.length)}`;
    folds.push(fold(label, wrap(portion)));
  }
  const rest = folds.length > 1 ? fold(`${numeral(items.length - shown)} more`, folds) : folds;
  return html`${items.length > 0 && wrap(items.slice(0, shown))}${folds.length > 0 && html`<div class="more">${rest}</div>`}`;
}

export const bulleted = (items: readonly Content[]): Html =>
  portioned(
    items.map((item) => html`<li>${item}</li>`),
    20,
    (portion) => html`<ul class="sentences">${portion}</ul>`,
  );
