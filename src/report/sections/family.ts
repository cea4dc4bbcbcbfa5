import type { FamilyResult } from "../../build-format/family";
import { counted } from "../../core/counted";
import { type Content, type Html, html } from "../html";
import type { Section } from "../page";
import type { Pictures } from "../pictures";
import { badge, bulleted, fold, numeral } from "../widgets";

function table(heads: readonly string[], rows: readonly (readonly Content[])[]): Html | false {
  const cells = ([first, ...rest]: readonly Content[]) =>
    html`<tr><th scope="row">${first}</th>${rest.map((cell) => html`<td>${cell}</td>`)}</tr>`;
  return (
    rows.length > 0 &&
    html`<table class="family"><thead><tr>${heads.map((head) => html`<th scope="col">${head}</th>`)}</tr></thead><tbody>${rows.map(cells)}</tbody></table>`
  );
}

const VERDICT_WORDS = { pass: "passes", fail: "fails", undecided: "undecided" } as const;

const judged = (verdict: keyof typeof VERDICT_WORDS, wanted: "pass" | "fail"): Html =>
  badge(verdict === wanted ? "good" : verdict === "undecided" ? "warn" : "bad", VERDICT_WORDS[verdict]);

export function familySection(folder: string, family: FamilyResult, pictures: Pictures): Section {
  const { variants, reason, parameters, dropped, samples } = family;
  const remarks = [
    family.varies_window && "The window's position and size vary too.",
    family.through_formulas && "Results that the application computes are checked through their formulas.",
    ...dropped.map((each) => html`${badge("quiet", "dropped")} <b>${each.demonstrated}</b> ${each.reason}`),
  ].filter(Boolean);
  const screens = samples.flatMap(
    ({ variant, screenshot: after }) =>
      pictures.pair(folder, { name: `the oracle of variant ${variant}`, screenshots: { before: null, after } }) ?? [],
  );
  const body = html`${[
    table(
      ["Demonstrated", "Values", "Lands in"],
      parameters.map(({ demonstrated, values, lowest, highest, lands }) => [
        demonstrated,
        `${numeral(values)}, from ${lowest} to ${highest}`,
        lands.join("; "),
      ]),
    ),
    bulleted(remarks),
    table(
      ["Variant", "Prompt", "Its seed", "Its oracle", "Another's oracle"],
      samples.map(({ variant, prompt, seed, oracle, other_oracle }) => [
        variant,
        prompt,
        judged(seed, "fail"),
        judged(oracle, "pass"),
        judged(other_oracle, "fail"),
      ]),
    ),
    screens.length > 0 && fold("The screen after each oracle", html`<div class="family-screens">${screens}</div>`),
  ]}`;
  const lead =
    reason === undefined
      ? `${counted(variants, "variant")}, proven by a sample of ${samples.length}. Each was also tried with the oracle of the one before it, and variant 1 with the demonstration.`
      : `It is one task, and no family. ${reason}`;
  return { id: "family", title: "Family", lead, body };
}
