import { existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { mustRun } from "./apt-root";
import { PROJECT } from "./rea";

/** Words in front of a command that needs root. */
export const AS_ROOT = process.getuid() === 0 ? [] : ["sudo", "--non-interactive"];

/** The release that this machine runs, and its own apt's sources for it. With the updates, a root gets this machine's versions. */
async function ownRelease() {
  const codename = /^VERSION_CODENAME="?([\w-]+)/m.exec(readFileSync("/etc/os-release", "utf8"))?.[1];
  const format = ["--format", "$(REPO_URI) $(RELEASE) $(COMPONENT)"];
  const lines = await mustRun(["apt-get", "indextargets", ...format, "Identifier: Packages"]);
  const targets = lines.split("\n").map((line) => line.split(" "));
  const sources = [codename, `${codename}-updates`, `${codename}-security`].flatMap((suite) => {
    const mirror = targets.find(([, release, component]) => release === suite && component === "main")?.[0];
    if (!mirror) return [];
    // A mirror list is a file of this machine, which the new root would not have.
    const list = /^mirror\+file:(.*?)\/?$/.exec(mirror)?.[1];
    const components = new Set(
      targets.flatMap(([uri, release, name]) => (uri === mirror && release === suite ? name : [])),
    );
    return `deb ${list ? /^\w+:\S+/m.exec(readFileSync(list, "utf8"))[0] : mirror} ${suite} ${[...components].join(" ")}`;
  });
  if (sources.length === 0) throw new Error(`apt knows no mirror of ${codename}; run apt-get update`);
  return { codename, sources };
}

/** A tarball of a minimal root of this machine's release, with apt and `packages`. It is kept for later runs. */
export async function debianRoot(packages: string[] = []) {
  const { codename, sources } = await ownRelease();
  const tarball = join(PROJECT, "dist/tools/roots", `${[codename, "updates", ...packages.toSorted()].join("+")}.tar`);
  if (existsSync(tarball)) return tarball;
  mkdirSync(dirname(tarball), { recursive: true });
  const partial = `${tarball}.${process.pid}.tar`;
  const options = ["--quiet", "--variant=apt", ...packages.map((name) => `--include=${name}`)];
  const env = { PATH: "/usr/sbin:/usr/bin:/sbin:/bin" };
  await mustRun([...AS_ROOT, "mmdebstrap", ...options, codename, partial, ...sources], { env });
  renameSync(partial, tarball);
  return tarball;
}
