import { isJsonObject, type Json } from "../../core/json";
import type { LogStep } from "../../driver/log/step";

/** `entered`: the step types, pastes or sets it. `shown`: it is a title or a name on the screen, or a file's path. */
export interface LogSpot {
  role: "entered" | "shown";
  /** Of the step, from 0. */
  position: number;
  isNumber: boolean;
}

const SHOWN_FIELDS = new Set(["title", "name", "text", "value", "written"]);

/** The log with each text mapped that came from the user or from a document. Keys, roles and programs stay. */
export function mapLogTexts<Step extends LogStep>(
  steps: readonly Step[],
  map: (text: string, spot: LogSpot) => string | number,
): Step[] {
  return steps.map((step, position) => {
    const entered = step.operation === "setValue" ? "value" : /Text$/.test(step.operation) ? "text" : undefined;
    const mapField = (field: string, value: Json, parent: unknown): Json => {
      if (Array.isArray(value)) return value.map((member) => mapField(field, member, value));
      if (isJsonObject(value))
        return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, mapField(key, member, value)]));
      const isNumber = typeof value === "number";
      if (!SHOWN_FIELDS.has(field) || !(isNumber || typeof value === "string")) return value;
      const action = step.operation === "act" && isJsonObject(parent) ? parent.action : undefined;
      // Any other action's text names a key.
      if (action !== undefined && action !== "type") return value;
      const role = action === "type" || (parent === step.input && field === entered) ? "entered" : "shown";
      const mapped = map(String(value), { role, position, isNumber });
      return mapped === String(value) ? value : mapped;
    };
    return mapField("", step as Json, undefined) as Step;
  });
}
