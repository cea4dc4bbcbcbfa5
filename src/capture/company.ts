// What a recipe has beside its first application. The private desktop starts these, and the capture only takes note of them.

import { z } from "zod";
import { type Application, classesOf, hasClassOf } from "../capture-format/application";
import type { CaptureResult } from "../capture-format/capture";
import type { CapturedSession } from "../capture-format/session";
import { ReaError } from "../core/errors";
import { type Service, servicesSchema } from "../core/services";
import { entryOfWindow } from "../desktop/other-applications";
import { type Inventory, type InventoryRequest, takeInventory } from "../inventory/inventory";

export const companySchema = z.object({
  applications: z.array(
    z.object({
      desktopEntry: z.string().optional(),
      executable: z.string().optional(),
      arguments: z.array(z.string()),
      windowClasses: z.array(z.string()),
    }),
  ),
  services: servicesSchema,
});

export type Company = z.infer<typeof companySchema>;
export type Place = Pick<InventoryRequest, "env" | "cwd" | "home">;

export const packageNameOf = ({ package: found }: Application): string | undefined =>
  found.kind === "dpkg" ? found.name : undefined;

/** What all of them loaded is recorded once, with the first application. */
export const withNoUsedPackages = (application: Application): Application =>
  application.package.kind === "dpkg"
    ? { ...application, package: { ...application.package, used_packages: [] } }
    : application;

/** What cannot be found has no inventory. */
function inventoryIfAny(request: Omit<InventoryRequest, "arguments">): Promise<Inventory | undefined> {
  // A capture that was cancelled is kept, so this short step takes no signal.
  return takeInventory({ ...request, arguments: [] }, new AbortController().signal).catch((error: unknown) => {
    if (error instanceof ReaError) return undefined;
    throw error;
  });
}

/** The applications that showed a window in the session, from a program that none of the `started` ones runs. */
export async function openedApplications(
  { windows }: CapturedSession,
  started: readonly Application[],
  place: Place,
): Promise<Inventory[]> {
  const shown = windows.filter(({ types }) => !types.includes("splash"));
  const own = shown.filter((window, at) => at === 0 || started.some((each) => hasClassOf(each, window)));
  const strange = shown.filter(
    (window) => !own.some((each) => each === window || (each.pid !== null && each.pid === window.pid)),
  );
  const entries = new Set(strange.flatMap((window) => entryOfWindow(classesOf(window)) ?? []));
  const found = await Promise.all([...entries].map((desktopEntry) => inventoryIfAny({ ...place, desktopEntry })));
  const isStarted = ({ executable }: Application) =>
    started.some((each) => each.executable.resolved_path === executable.resolved_path);
  return found.flatMap((inventory) => (inventory && !isStarted(inventory.application) ? inventory : []));
}

export function describeServices(
  services: readonly Service[],
  place: Place,
): Promise<NonNullable<CaptureResult["services"]>> {
  return Promise.all(
    services.map(async (service) => {
      const inventory = await inventoryIfAny({ ...place, cwd: place.home, executable: service.command[0] });
      // The package that owns python3 lacks most of the standard library.
      return { ...service, package: inventory && packageNameOf(inventory.application)?.replace(/-minimal$/, "") };
    }),
  );
}
