export type Need =
  | "display"
  | "wayland"
  | "window_manager"
  | "xprop"
  | "accessibility_bus"
  | "dconf"
  | "desktop_programs"
  | "at_spi"
  | "xephyr"
  | "bubblewrap"
  | "user_namespaces"
  | "bounds"
  | "faketime"
  | "python";

/** `unknown`: it could not be tried, because something that it rests on has a gap. */
export type Observation =
  { status: "ok" | "unknown"; detail: string } | { status: "gap"; detail: string; fix: string; packages?: string[] };

export type Finding = { id: Need; name: string } & Observation;

export const ok = (detail: string): Observation => ({ status: "ok", detail });
export const gap = (detail: string, fix: string): Observation => ({ status: "gap", detail, fix });
export const untried = (lacking: string): Observation => ({
  status: "unknown",
  detail: `not tried without ${lacking}`,
});

export const installCommand = (packages: readonly string[]): string => `sudo apt-get install ${packages.join(" ")}`;

export function uninstalled(detail: string, ...packages: string[]): Observation {
  return { status: "gap", detail, fix: installCommand(packages), packages };
}
