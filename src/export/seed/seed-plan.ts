import { homeRespellings } from "../../bundle/home-spelling";
import type { SeedPlan } from "../../bundle/plan-schema";
import type { Job } from "../../core/progress";
import type { ApplicationState } from "../../state/application-state";
import { DCONF_PATH } from "../../state/dconf-database";
import { findSigns } from "../../state/secrets";
import type { Seed } from "../../state/seed";
import { listed } from "../wording";
import { allSigns, PRIVATE_DATA, type PrivateDataKind, type PrivateDataWarning } from "./private-data";
import { withStoredSecrets } from "./secret-files";
import { withComputerHome } from "./seed-content";
import { writeSeedFiles } from "./seed-writer";

/** Writes the seed into `folder`, and describes it as shipped. */
export async function shipSeed(state: ApplicationState, seed: Seed, folder: string, job: Job) {
  const { host } = state.capture.result;
  const written = await writeSeedFiles(state.capture, seed, folder, job);
  const keys = Buffer.from(
    withComputerHome(Buffer.from("keyfile" in seed.dconf ? seed.dconf.keyfile : ""), homeRespellings(host)),
  );
  const inKeys = new Set<PrivateDataKind>();
  findSigns(keys, allSigns(host), inKeys);

  const plan: SeedPlan = {
    files: written.map(({ file }) => file),
    folders: seed.folders,
    links: seed.links,
    dconf: { subtrees: state.dconf.subtrees, keyfile: keys.toString() },
  };
  const privateData: PrivateDataWarning[] = [
    ...written.map(({ file, privateData }) => ({
      path: file.path,
      kinds: withStoredSecrets(file, privateData, folder),
    })),
    { path: DCONF_PATH, kinds: [...inKeys].sort() },
  ].filter(({ kinds }) => kinds.length > 0);
  const limitations = Object.entries(PRIVATE_DATA).flatMap(([kind, words]) => {
    const paths = privateData
      .filter(({ kinds }) => kinds.includes(kind as PrivateDataKind))
      .map(({ path }) => `~/${path}`);
    return paths.length > 0 ? [`The seed holds what looks like ${words} in ${listed(paths)}.`] : [];
  });
  return { plan, privateData, limitations };
}
