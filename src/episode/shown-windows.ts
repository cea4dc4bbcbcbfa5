import { respellHomeInText } from "../bundle/home-spelling";
import { COMPUTER_HOME } from "../bundle/plan-schema";
import type { ShownWindow } from "../core/shown-windows";
import type { Desktop } from "../desktop/desktop";
import { type AccessibleApplication, type ObjectRef, unlessRefused } from "../driver/atspi/application";
import { briefly } from "../driver/atspi/frames";
import type { Connections } from "../driver/connections";
import { desktopAccessOf } from "../driver/desktop-access";
import { Driver } from "../driver/driver";
import { DriverError } from "../driver/errors";
import { readWindowTree } from "../driver/observing/window-tree";
import { listApplications } from "../driver/targets/applications";
import type { Subject } from "../driver/targets/subject";

const INTRODUCTION_MS = 10_000;
/** What Chromium and Firefox call the address of a document. */
const ADDRESS_ATTRIBUTES = ["URI", "DocURL"];

async function hasBrowser(connections: Connections): Promise<boolean> {
  const registry = await connections.registry();
  if (registry instanceof DriverError) throw registry;
  const all = await registry.applications();
  await Promise.all(all.map((each) => briefly(each.introduce(), INTRODUCTION_MS)));
  return all.some(({ toolkit }) => toolkit === "browser");
}

async function addressOfPage(application: AccessibleApplication, page: ObjectRef): Promise<string | undefined> {
  const values = ADDRESS_ATTRIBUTES.map((name) =>
    application.call<string>(page, "Document", "GetAttributeValue", "s", name).catch(unlessRefused),
  );
  return (await Promise.all(values)).find(Boolean);
}

/** It is the page that is asked. The address bar may hold text that was only typed. */
async function addressIn(connections: Connections, subject: Subject, signal: AbortSignal): Promise<string | undefined> {
  const tree = await readWindowTree(connections, subject, { signal }).catch((error: unknown) => {
    if (!(error instanceof DriverError && error.code === "accessibility_error")) throw error;
  });
  if (tree?.application.toolkit !== "browser") return undefined;
  const page = tree.elements.find(({ role }) => role === "document web");
  return page && addressOfPage(tree.application, page.ref);
}

/**
 * The desktop's windows, with the home spelled as on any computer. Undefined when they cannot be told. An application
 * that `isAtFault` is asked for no address, so that making a browser hang is no way out of a fail.
 */
export async function readShownWindows(
  desktop: Desktop,
  isAtFault: boolean,
  signal: AbortSignal,
): Promise<ShownWindow[] | undefined> {
  using driver = new Driver({ ...desktopAccessOf(desktop.env), ...desktop.address, isEnvironment: true });
  const { connections } = driver;
  const portable = (text: string): string => respellHomeInText(text, desktop.homeSpelling, COMPUTER_HOME);
  try {
    const asksAddresses = !isAtFault && (await hasBrowser(connections));
    const shown: ShownWindow[] = [];
    for (const application of await listApplications(connections)) {
      for (const window of application.windows) {
        const { client, title, active, dialog } = window;
        const address = asksAddresses && !dialog && (await addressIn(connections, { application, window }, signal));
        const described = { class: client?.className ?? "", title: portable(title), active };
        shown.push({ ...described, ...(address && { address: portable(address) }) });
      }
    }
    return shown;
  } catch {
    signal.throwIfAborted();
    return undefined;
  }
}
