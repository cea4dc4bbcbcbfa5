import { existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { mustRun } from "./apt-root";
import { PROJECT } from "./rea";

/** Words in front of a command that needs root. */
export const AS_ROOT = process.getuid() === 0 ? [] : ["sudo", "--non-interactive"];

/** The release that this machine runs, and where its own apt gets it. */
async function ownRelease() {
  const codename = /^VERSION_CODENAME="?([\w-]+)/m.exec(readFileSync("/etc/os-release", "utf8"))?.[1];
  const format = ["--format", "$(REPO_URI) $(COMPONENT)"];
  const lines = await mustRun(["apt-get", "indextargets", ...format, `Release: ${codename}`, "Identifier: Packages"]);
  const targets = lines.split("\n").map((line) => line.split(" "));
  const mirror = targets.find(([, component]) => component === "main")?.[0];
  if (!mirror) throw new Error(`apt knows no mirror of ${codename}; run apt-get update`);
  // A mirror list is a file of this machine, which the new root would not have.
  const list = /^mirror\+file:(.*?)\/?$/.exec(mirror)?.[1];
  const components = new Set(targets.filter(([uri]) => uri === mirror).map(([, component]) => component));
  return { codename, components, mirror: list ? /^\w+:\S+/m.exec(readFileSync(list, "utf8"))[0] : mirror };
}

/** A tarball of a minimal root of this machine's release, with apt and `packages`. It is kept for later runs. */
export async function debianRoot(packages: string[] = []) {
  const { codename, components, mirror } = await ownRelease();
  const tarball = join(PROJECT, "dist/tools/roots", `${[codename, ...packages.toSorted()].join("+")}.tar`);
  if (existsSync(tarball)) return tarball;
  mkdirSync(dirname(tarball), { recursive: true });
  const partial = `${tarball}.${process.pid}.tar`;
  const options = [
    "--quiet",
    "--variant=apt",
    `--components=${[...components]}`,
    ...packages.map((name) => `--include=${name}`),
  ];
  const env = { PATH: "/usr/sbin:/usr/bin:/sbin:/bin" };
  await mustRun([...AS_ROOT, "mmdebstrap", ...options, codename, partial, mirror], { env });
  renameSync(partial, tarball);
  return tarball;
}
