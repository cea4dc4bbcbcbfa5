import { findFaketime, missingDesktopPackages, SYSTEM_PATH } from "../desktop/requirements";
import { desktopAccessOf } from "../driver/desktop-access";
import type { Variables } from "../host/programs";
import { probeBounds } from "./bounds-probe";
import { type Finding, gap, installCommand, type Need, type Observation, ok, uninstalled, untried } from "./finding";
import { probeUserNamespaces } from "./isolation-probes";
import { probeAccessibilityBus, probeAtSpi, probeDisplay, probeWayland, THROUGH_XWAYLAND } from "./session-probes";

const NAMES: Readonly<Record<Need, string>> = {
  display: "X11 display",
  wayland: "Wayland",
  window_manager: "window manager",
  xprop: "xprop",
  accessibility_bus: "accessibility bus",
  dconf: "dconf",
  desktop_programs: "Xvfb, Openbox, D-Bus",
  at_spi: "AT-SPI",
  xephyr: "Xephyr",
  bubblewrap: "bubblewrap",
  user_namespaces: "user namespaces",
  bounds: "a desktop's bounds",
  faketime: "faketime",
  python: "python3",
};

interface Demand {
  commands: readonly string[];
  needs: readonly Need[];
  needsUnderWayland?: readonly Need[];
  /** What the commands can run without, and what is lost then. */
  wants: Partial<Record<Need, string>>;
}

const PRIVATE_DESKTOP = ["desktop_programs", "bubblewrap", "user_namespaces", "bounds"] as const;
const WITHOUT_DCONF = { dconf: "settings kept in dconf are unknown" };
const ON_PRIVATE_DESKTOP = { ...WITHOUT_DCONF, at_spi: "the driver finds no elements" };
const WITHOUT_PYTHON = { python: "the bundle's own verifier is not run" };

const ON_XWAYLAND = "there are only X11 windows, and no screenshot of the whole screen";

const DEMANDS: readonly Demand[] = [
  {
    commands: ["capture"],
    needs: ["display", "window_manager", "xprop"],
    wants: {},
  },
  { commands: ["state", "draft", "export", "view", "diff", "check", "report"], needs: [], wants: WITHOUT_DCONF },
  {
    commands: ["computer", "provider", "mcp"],
    needs: ["display"],
    needsUnderWayland: ["accessibility_bus"],
    wants: {
      wayland: "there are elements, but no screenshots, keys or coordinates",
      accessibility_bus: "there are screenshots and coordinates, but no elements",
    },
  },
  { commands: ["run", "eval"], needs: PRIVATE_DESKTOP, wants: ON_PRIVATE_DESKTOP },
  { commands: ["witness"], needs: PRIVATE_DESKTOP, wants: { ...ON_PRIVATE_DESKTOP, ...WITHOUT_PYTHON } },
  {
    commands: ["build"],
    needs: [...PRIVATE_DESKTOP, "xprop"],
    wants: { ...ON_PRIVATE_DESKTOP, ...WITHOUT_PYTHON, faketime: "replays do not shift the clock" },
  },
  {
    commands: ["record"],
    needs: ["display", ...PRIVATE_DESKTOP, "at_spi", "xephyr", "xprop"],
    wants: { ...WITHOUT_DCONF, ...WITHOUT_PYTHON, faketime: "replays do not shift the clock" },
  },
];

export const EXAMINED_COMMANDS = DEMANDS.flatMap(({ commands }) => commands);

export interface Readiness {
  command: string;
  status: "ready" | "limited" | "blocked";
  /** Ids of findings. */
  lacks: Need[];
  limits: string[];
}

export interface Diagnosis {
  format_version: 1;
  findings: Finding[];
  commands: Readiness[];
  /** One command that installs every missing package. */
  install: string | null;
}

function probeProgram(program: string, aptPackage: string, PATH: string | undefined): Observation {
  const path = Bun.which(program, { PATH: PATH ?? SYSTEM_PATH });
  return path ? ok(path) : uninstalled("not installed", aptPackage);
}

/** For a program whose place the user may set in `variable`. */
function probeNamedProgram(program: string, aptPackage: string, variable: string, env: Variables): Observation {
  const found = probeProgram(env[variable] || program, aptPackage, env.PATH);
  if (found.status === "ok" || !env[variable]) return found;
  return gap(`${variable} names ${env[variable]}, which is not a program`, `unset ${variable}`);
}

async function observe(env: Variables): Promise<Record<Need, Observation>> {
  const desktop = desktopAccessOf(env);
  const faketime = findFaketime();
  const bubblewrap = probeProgram("bwrap", "bubblewrap", SYSTEM_PATH);
  const [screen, wayland, accessibility_bus, user_namespaces] = await Promise.all([
    probeDisplay(desktop),
    probeWayland(desktop),
    probeAccessibilityBus(desktop),
    bubblewrap.status === "ok" ? probeUserNamespaces() : untried("bubblewrap"),
  ]);
  const absent = missingDesktopPackages({ isolated: false });
  return {
    ...screen,
    wayland,
    xprop: probeNamedProgram("xprop", "x11-utils", "REA_XPROP_COMMAND", env),
    accessibility_bus,
    dconf: probeNamedProgram("dconf", "dconf-cli", "REA_DCONF_COMMAND", env),
    desktop_programs:
      absent.length === 0 ? ok("installed") : uninstalled(`${absent.join(", ")} not installed`, ...absent),
    at_spi: probeAtSpi(),
    xephyr: probeProgram("Xephyr", "xserver-xephyr", SYSTEM_PATH),
    bubblewrap,
    user_namespaces,
    bounds: probeBounds(env, user_namespaces.status === "ok"),
    faketime: faketime ? ok(faketime) : uninstalled("not installed", "faketime"),
    python: probeProgram("python3", "python3", env.PATH),
  };
}

/** Examines what `commands` need, or what all of them do.  */
export async function diagnose(commands: readonly string[], env: Variables): Promise<Diagnosis> {
  const observed = await observe(env);
  const isLacking = (need: Need): boolean => observed[need].status !== "ok";
  const onXwayland = observed.wayland === THROUGH_XWAYLAND;
  const relevant = new Set<Need>();
  const readiness = DEMANDS.flatMap(({ wants, ...demand }) =>
    demand.commands.flatMap((command): Readiness | [] => {
      if (commands.length > 0 && !commands.includes(command)) return [];
      const needs = (isLacking("wayland") && !onXwayland && demand.needsUnderWayland) || demand.needs;
      const wanted = Object.keys(wants) as Need[];
      for (const need of [...needs, ...wanted]) relevant.add(need);
      const lacks = needs.filter(isLacking);
      const limits = wanted
        .filter(isLacking)
        .flatMap((need) => (need === "wayland" && onXwayland ? ON_XWAYLAND : (wants[need] ?? [])));
      return { command, status: lacks.length > 0 ? "blocked" : limits.length > 0 ? "limited" : "ready", lacks, limits };
    }),
  );
  const findings = (Object.keys(NAMES) as Need[])
    .filter((id) => relevant.has(id))
    .map((id): Finding => ({ id, name: NAMES[id], ...observed[id] }));
  const packages = findings.flatMap((finding) => (finding.status === "gap" && finding.packages) || []);
  const install = packages.length > 0 ? installCommand([...new Set(packages)]) : null;
  return { format_version: 1, findings, commands: readiness, install };
}
