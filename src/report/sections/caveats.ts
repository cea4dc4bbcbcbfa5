import type { Audit } from "../../audit/schema";
import { counted } from "../../core/counted";
import { html } from "../html";
import type { Section } from "../page";
import { badge, bulleted, fold, numeral, remark } from "../widgets";

const FREED_BY = { choice: "a choice", prior: "a prior", format: "the format", run: "a run", unknown: "unknown" };

export function auditSection(audit: Audit | null): Section {
  const section = { id: "audit", title: "Audit" };
  if (!audit) return { ...section, body: remark("The task was not audited.") };
  const { mutations, handled, complete, survivors, freed = [], unreadable = [], note } = audit;
  const items = survivors.map(({ verdict, expected, file, place, description }) => {
    const label = verdict === "undecided" ? "undecided" : expected === "fail" ? "too lenient" : "too strict";
    return html`${badge("warn", label)} <span title="${place}">${description}</span>${place === undefined && html` <small>${file}</small>`}`;
  });
  const examples = freed.map(
    ({ by, because, example }) =>
      html`${badge("quiet", FREED_BY[by])} ${because} <small>${example.description}</small>`,
  );
  const extent =
    complete === undefined
      ? ""
      : complete
        ? ", which are all that the audit knows"
        : ", a sample of those that the audit knows";
  const unlisted = mutations - handled - survivors.length;
  return {
    ...section,
    lead: `The solved state was altered in ${counted(mutations, "way")}${extent}. Damage must fail, and another spelling must pass. A survivor is one that did not.`,
    body: [
      bulleted(unreadable.map(({ file, reason }) => html`${badge("warn", "unreadable")} ${file}: ${reason}`)),
      items.length > 0 ? bulleted(items) : mutations > 0 && html`<p>${badge("good", "no survivors")}</p>`,
      unlisted > 0 && remark(`${numeral(unlisted)} more are not listed.`),
      examples.length > 0 && fold(`What passes on purpose: ${counted(examples.length, "reason")}`, bulleted(examples)),
      note && remark(note),
    ],
  };
}

export function limitationsSection(limitations: readonly string[]): Section {
  const body = limitations.length > 0 ? bulleted([...new Set(limitations)]) : remark("None were recorded.");
  return { id: "limitations", title: "Limitations", body };
}
