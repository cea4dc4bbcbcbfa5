import type { Application, DpkgPackage } from "../../capture-format/application";
import { basename } from "../../host/path";
import type { Variables } from "../../host/programs";
import { physicalPath } from "../files";
import { asNoAnswer, TOOL_TIMEOUT_MS, type Tools } from "../tools";
import { listIndexes, listingsIn, showPackages } from "./apt-indexes";
import { bareName, findOwners } from "./dpkg";
import { type InstalledPackages, listInstalled, withDependencies } from "./installed-packages";
import { withOffers } from "./provenance";

/** The places through which a desktop or a machine puts its own code into every program that runs on it. */
const DESKTOP_HOOKS: Readonly<Record<string, RegExp>> = {
  graphicsDrivers: /\/(dri|gbm|vdpau)\/|\/lib(vulkan_|VkLayer|gallium|drm_|nvidia|cuda|nvcuvid|amdocl)/,
  // Toolkits try these at every start, and do without them. Their packages depend on the drivers.
  graphicsLoaders: /\/lib(E?GLX?|GLESv\d|OpenGL|OpenCL|vulkan|gbm|va|vdpau)[._-][^/]*$/,
  gtkModules: /\/gtk-\d\.0\/([\d.]+\/)?(modules|immodules|engines|theming-engines)\//,
  gioModules: /\/gio\/modules\//,
  qtIntegration: /\/plugins\/(platformthemes|styles|platforminputcontexts|kf\d\/(FrameworkIntegration|kwindowsystem))/,
  soundRouting: /\/(alsa-lib|spa-[\d.]+|pipewire-[\d.]+|libcanberra-[\d.]+)\//,
  nameServicesAndTokens: /\/libnss_|\/pkcs11\/|\/security\/pam_/,
  sessionServices: /\/(dbus-(launch|daemon)|at-spi[\w-]+|gvfsd[\w-]*|xdg-[\w-]*portal[\w-]*|snap)$/,
};

function desktopCodeTest(preloaded: string | undefined): (path: string) => boolean {
  const libraries = preloaded?.match(/[^\s:]+/g)?.map((word) => basename(physicalPath(word))) ?? [];
  return (path) =>
    libraries.some((name) => basename(path).startsWith(name)) ||
    Object.values(DESKTOP_HOOKS).some((hook) => hook.test(path));
}

/** The fewest of `names` whose dependencies bring the others. */
function withoutImplied(names: readonly string[], installed: InstalledPackages): string[] {
  const needed = new Set(names);
  for (const name of names) {
    if (!needed.has(name)) continue;
    for (const brought of withDependencies(installed, [name])) if (brought !== name) needed.delete(brought);
  }
  return [...needed];
}

async function addUsedPackages(
  tools: Tools,
  found: DpkgPackage,
  system: Application["system"],
  code: readonly string[],
  beside: readonly string[],
) {
  const [owners, installed] = await Promise.all([findOwners(tools, code), listInstalled(tools, system.architecture)]);
  const own = [found.name, ...(found.executable_package ? [found.executable_package] : []), ...beside];
  const essential = [...installed.values()].flatMap((entry) => (entry.essential ? [entry.name] : []));
  const declared = withDependencies(installed, [...own, ...essential]);
  const loaded = [...owners]
    .map(([path, owner]) => ({ path, name: bareName(owner) }))
    .filter(({ name }) => installed.has(name) && !declared.has(name));
  const undeclared = new Set(loaded.map(({ name }) => name));

  const isDesktopCode = desktopCodeTest(tools.env.LD_PRELOAD);
  const hooked = loaded.filter(({ path }) => isDesktopCode(path)).map(({ name }) => name);
  const ofDesktop = withDependencies(installed, hooked, (name) => undeclared.has(name));
  const names = withoutImplied([...undeclared].filter((name) => !ofDesktop.has(name)).sort(), installed);

  const sources = own.map((name) => installed.get(name)?.source);
  const used_packages = names.map((name) => ({ name, same_source: sources.includes(installed.get(name)?.source) }));
  if (names.length === 0 || found.sources_reason) return { ...found, used_packages };
  const [indexes, shown] = await Promise.all([listIndexes(tools), showPackages(tools, names)]);
  return { ...withOffers(found, system, names, listingsIn(shown, indexes)), used_packages };
}

/**
 * Records the packages that the application used beyond its declared dependencies, such as a plug-in or a helper
 * program. `code` holds the files that its processes mapped as code or ran. What the desktop loaded into it is left
 * out, along with the libraries that came with that. `beside` are the packages of the applications that ran with it.
 */
export async function withUsedPackages(
  application: Application,
  code: readonly string[],
  env: Variables,
  beside: readonly string[] = [],
): Promise<{ application: Application; limitations: string[] }> {
  const { package: found, system } = application;
  if (found.kind !== "dpkg") return { application, limitations: [] };
  // A capture that was cancelled is kept, so this short last step takes no signal.
  const tools = { env, signal: new AbortController().signal, timeoutMs: TOOL_TIMEOUT_MS };
  try {
    const completed = await addUsedPackages(tools, found, system, code, beside);
    return { application: { ...application, package: completed }, limitations: [] };
  } catch (error) {
    const reason = `The packages that ${application.name} loaded are unknown: ${asNoAnswer(error).message}.`;
    return { application, limitations: [reason] };
  }
}
