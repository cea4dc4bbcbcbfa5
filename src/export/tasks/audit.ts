import type { Audit } from "../../audit/schema";
import { messageOf } from "../../core/errors";
import type { AuditRequest } from "../../draft/guided-audit";

/** The audit informs and never refuses, so its own trouble becomes a note. */
export async function auditWithoutRefusing(request: AuditRequest): Promise<Audit> {
  const { auditTask } = await import("../../draft/guided-audit");
  try {
    return auditTask(request);
  } catch (error) {
    return { mutations: 0, handled: 0, score: null, survivors: [], note: `The audit failed: ${messageOf(error)}` };
  }
}
