import type { AuditRequest } from "../../audit/audit-task";
import type { Audit } from "../../audit/schema";
import { messageOf } from "../../core/errors";

/** The audit informs and never refuses, so its own trouble becomes a note. */
export async function auditWithoutRefusing(request: AuditRequest): Promise<Audit> {
  const { auditTask } = await import("../../audit/audit-task");
  try {
    return auditTask(request);
  } catch (error) {
    return { mutations: 0, handled: 0, score: null, survivors: [], note: `The audit failed: ${messageOf(error)}` };
  }
}
