import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { mustRun, put } from "./apt-root";
import { AS_ROOT, debianRoot } from "./debian-root";
import { PROJECT, run } from "./rea";
import { lastCleanUps, scratchFolder } from "./scratch";

export const BASE_IMAGE = "localhost/rea-base";
export const CONFINED = ["--isolation", "chroot"];
export const LIMITS = ["--ulimit", "nofile=1024:1024", "--ulimit", "nproc=4096:4096"];

let shared: ReturnType<typeof newHarborHost> | undefined;

/** An image store, and the real Harbor on top of it. Call `createBaseImage` first. All files share it, and so the desktop's layer. */
export function harborHost() {
  shared ??= newHarborHost();
  return shared;
}

function newHarborHost() {
  const work = scratchFolder();
  /** Runs as root, with an image store of the test's own. */
  const privileged = (...command: string[]) => [
    ...[...AS_ROOT, "env", "PATH=/usr/sbin:/usr/bin:/sbin:/bin", `CONTAINERS_STORAGE_CONF=${work}/storage.conf`],
    ...["HARBOR_TELEMETRY=0", "LITELLM_LOCAL_MODEL_COST_MAP=True", "PYTHONDONTWRITEBYTECODE=1"],
    ...[`HOME=${work}`, `PYTHONPATH=${PROJECT}/test/live/harbor`, ...command],
  ];
  const buildah = async (...words: string[]) => (await mustRun(privileged("buildah", ...words))).trim();

  let baseImage: Promise<void> | undefined;
  function createBaseImage() {
    baseImage ??= buildBaseImage();
    return baseImage;
  }

  async function buildBaseImage() {
    lastCleanUps.push(remove);
    for (const driver of ["overlay", "vfs"]) {
      put(
        `${work}/storage.conf`,
        `[storage]\ndriver = "${driver}"\ngraphroot = "${work}/${driver}"\nrunroot = "${work}/${driver}-run"\n`,
      );
      if ((await run(privileged("buildah", "info"))).exitCode === 0) break;
    }
    const container = await buildah("from", "scratch");
    await buildah("add", "--quiet", container, await debianRoot(), "/");
    // As in the official images. It saves most of an installation's time.
    await buildah("copy", "--quiet", container, put(`${work}/unsafe-io`, "force-unsafe-io\n"), "/etc/dpkg/dpkg.cfg.d/");
    await buildah("commit", "--quiet", "--rm", container, BASE_IMAGE);
  }

  /** One trial by the real `harbor run`. */
  async function trial(bundle: string, agent: string) {
    const jobs = scratchFolder();
    const harbor = [
      join(PROJECT, "dist/tools/harbor/bin/harbor"),
      "run",
      "--path",
      join(bundle, "tasks"),
      "--agent",
      agent,
    ];
    await mustRun(
      privileged(
        ...harbor,
        "--env",
        "buildah_environment:Buildah",
        "-o",
        jobs,
        "--job-name",
        "job",
        "--quiet",
        "--yes",
      ),
    );
    await mustRun([...AS_ROOT, "chown", "-R", String(process.getuid()), jobs]);
    const [name] = readdirSync(join(jobs, "job"), { withFileTypes: true }).filter((entry) => entry.isDirectory());
    const folder = join(jobs, "job", name.name);
    const json = (path: string) => JSON.parse(readFileSync(join(folder, path), "utf8"));
    const { verifier_result, exception_info } = json("result.json");
    const outcome = exception_info
      ? `${exception_info.exception_type}: ${exception_info.exception_message}`
      : verifier_result.rewards;
    return { folder, json, outcome };
  }

  async function remove() {
    await run(privileged("buildah", "rm", "--all"));
    await run(privileged("umount", `${work}/overlay/overlay`));
    await mustRun([...AS_ROOT, "rm", "-rf", work]);
  }

  return { privileged, buildah, createBaseImage, trial };
}
