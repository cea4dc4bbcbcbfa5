import type { Application } from "../../capture-format/application";
import { refusal } from "../../core/errors";
import { type InstallRequest, type PlannedInstall, planInstall } from "./install";

/** One plan for an application and those that run with it. Its method and its download are the first one's. */
export function planInstallTogether(
  first: Application,
  others: readonly Application[],
  request: InstallRequest,
): PlannedInstall {
  const routed = others.flatMap(({ package: found }) => (found.kind === "dpkg" ? found.name : []));
  const extraPackages = request.extraPackages?.filter((name) => !routed.includes(name));
  const own = planInstall(first, { ...request, extraPackages });
  const all = [
    own,
    ...others.map((each) => planInstall(each, { ...request, packageUrl: undefined, extraPackages: [] })),
  ];
  const plans = all.map(({ install }) => install);
  const supports = own.install.supports.filter((architecture) =>
    plans.every((plan) => plan.supports.includes(architecture)),
  );
  if (supports.length === 0) {
    throw refusal(
      "architecture_mismatch",
      "No architecture has all of the applications.",
      "Install them for the same one.",
    );
  }
  const sources = new Map(plans.flatMap((plan) => plan.sources).map((source) => [JSON.stringify(source), source]));
  return {
    install: {
      ...own.install,
      apt: [...new Set(plans.flatMap(({ apt }) => apt))],
      sources: [...sources.values()],
      supports,
    },
    limitations: [...new Set(all.flatMap(({ limitations }) => limitations))],
  };
}
