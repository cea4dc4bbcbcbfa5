import type { Audit } from "../../audit/schema";
import { counted } from "../../core/counted";
import { html } from "../html";
import type { Figure, Section } from "../page";
import { badge, bulleted, numeral, remark } from "../widgets";

export function auditFigures(audit: Audit | null): Figure[] {
  return audit?.mutations
    ? [[`${numeral(audit.handled)} of ${numeral(audit.mutations)}`, "mutations graded right"]]
    : [];
}

export function auditSection(audit: Audit | null): Section {
  const section = { id: "audit", title: "Audit" };
  if (!audit) return { ...section, body: remark("The task was not audited.") };
  const { mutations, survivors, note } = audit;
  const items = survivors.map(({ verdict, expected, file, description }) => {
    const label = verdict === "undecided" ? "undecided" : expected === "fail" ? "too lenient" : "too strict";
    return html`${badge("warn", label)} ${description} <small>${file}</small>`;
  });
  return {
    ...section,
    lead: `The solved state was altered in ${counted(mutations, "way")}. Damage must fail, and another spelling must pass. A survivor is one that did not.`,
    body: [
      items.length > 0 ? bulleted(items) : mutations > 0 && html`<p>${badge("good", "no survivors")}</p>`,
      note && remark(note),
    ],
  };
}

export function limitationsSection(limitations: readonly string[]): Section {
  const body = limitations.length > 0 ? bulleted([...new Set(limitations)]) : remark("None were recorded.");
  return { id: "limitations", title: "Limitations", body };
}
