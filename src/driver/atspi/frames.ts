import { within } from "../../core/within";
import type { Box } from "../geometry";
import { type AccessibleApplication, type ObjectRef, unlessRefused } from "./application";
import { has, ROLES, type States } from "./vocabulary";

const NAME_TIMEOUT_MS = 1000;

/** A top-level accessible object: a window, a dialog or an open menu. */
export interface Frame {
  application: AccessibleApplication;
  ref: ObjectRef;
  role: string;
  title: string;
  states: States;
  extents: Box | undefined;
}

/** What `promise` gives, or undefined when it fails or takes longer. For asking applications that are not the target. */
export function briefly<T>(promise: Promise<T>, timeoutMs = NAME_TIMEOUT_MS): Promise<T | undefined> {
  return within(timeoutMs, promise).catch(() => undefined);
}

export async function accessibleName(application: AccessibleApplication): Promise<string> {
  return (await briefly(application.get<string>(application.root, "Accessible", "Name"))) ?? "";
}

async function readFrame(application: AccessibleApplication, ref: ObjectRef): Promise<Frame | undefined> {
  const states = await application.call<States>(ref, "Accessible", "GetState");
  if (!has(states, "showing") && !has(states, "visible")) return undefined;
  const [role, title, extents] = await Promise.all([
    application.call<number>(ref, "Accessible", "GetRole"),
    application.get<string>(ref, "Accessible", "Name"),
    application.extents(ref),
  ]);
  return { application, ref, role: ROLES[role] ?? "unknown", title, states, extents };
}

export async function listFrames(application: AccessibleApplication): Promise<Frame[]> {
  await application.introduce();
  const refs = await application.call<ObjectRef[]>(application.root, "Accessible", "GetChildren").catch(unlessRefused);
  const frames = await Promise.all((refs ?? []).map((ref) => readFrame(application, ref).catch(unlessRefused)));
  return frames.filter((frame) => frame !== undefined);
}
