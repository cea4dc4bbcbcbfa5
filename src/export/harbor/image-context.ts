import { CONTAINER } from "../../bundle/container-layout";
import type { InstallPlan, PlannedDownload } from "../../bundle/install-schema";
import { MANIFEST_NAME, type Manifest, screenAndToolFields } from "../../bundle/manifest";
import { COMPUTER_HOME } from "../../bundle/plan-schema";
import { shellQuote } from "../../core/shell-quote";
import { installPackageScript } from "../plan/install-download";
import type { BundleContents, BundleFile } from "../target";
import { jsonFile } from "../wording";
import { OWN_ARCHITECTURE } from "./executable";

export const SEED_FOLDER = "seed";

/** The desktop, and what toolkits need to draw text, keep settings and publish their accessibility trees. */
const DESKTOP_PACKAGES = [
  "xvfb",
  "openbox",
  "dbus",
  "at-spi2-core",
  "fonts-dejavu-core",
  "dconf-cli",
  "dconf-gsettings-backend",
];
/** Harbor installs these for Claude Code and Codex in every trial that lacks them, with all that they recommend. */
const AGENT_PACKAGES = ["ca-certificates", "curl", "nodejs", "npm", "procps", "ripgrep"];
/** What solution scripts commonly drive the desktop with. */
const SOLUTION_PACKAGES = ["xdotool", "x11-utils"];

const CLEAN_APT = "apt-get clean && rm -rf /var/lib/apt/lists/*";

const aptInstall = (names: readonly string[]): string =>
  `apt-get install -y --no-install-recommends ${[...new Set(names)].map(shellQuote).join(" ")}`;

function repositorySteps({ sources }: InstallPlan): string[] {
  return sources.flatMap(({ uri, suite, components, key }) => {
    const keyring = `/etc/apt/keyrings/rea-${key.path.replace(/.*\//, "")}`;
    const entry = [`deb [signed-by=${keyring}]`, uri, suite, ...components].join(" ");
    return [
      `install -D -m 644 ${shellQuote(key.path)} ${shellQuote(keyring)}`,
      `printf '%s\\n' ${shellQuote(entry)} >>/etc/apt/sources.list.d/rea.list`,
    ];
  });
}

function downloadSteps({ url, sha256, to }: PlannedDownload): string[] {
  return [
    `curl --fail --location --globoff --retry 3 --create-dirs --output ${shellQuote(to)} ${shellQuote(url)}`,
    `printf '%s\\n' ${shellQuote(`${sha256}  ${to}`)} | sha256sum --check --strict`,
    "sh install-package.sh",
  ];
}

function installScript(install: InstallPlan, withSolution: boolean): string {
  const lines = [
    "#!/bin/sh",
    "set -eu",
    'cd "$(dirname "$0")"',
    "export DEBIAN_FRONTEND=noninteractive",
    ...repositorySteps(install),
    "apt-get update",
    aptInstall([...(withSolution ? SOLUTION_PACKAGES : []), ...install.apt]),
    ...(install.download ? downloadSteps(install.download) : []),
    CLEAN_APT,
  ];
  return `${lines.join("\n")}\n`;
}

/** The executable in the image is this rea, so a builder of another architecture has to emulate. */
export const fromLine = (image: string): string => `FROM --platform=linux/${OWN_ARCHITECTURE} ${image}\n`;

/** Only the image's name comes from outside, and that has been checked: all other values are in install.sh. */
function dockerfile(baseImage: string): string {
  const { applicationUser: user, agentUser, agentUid, rea, privateFolder, publicFolder, bundle } = CONTAINER;
  return `${fromLine(baseImage)}USER root

# The same in every task, so that all of them share one layer.
RUN export DEBIAN_FRONTEND=noninteractive && apt-get update \\
 && ${aptInstall([...DESKTOP_PACKAGES, ...AGENT_PACKAGES])} \\
 && ${CLEAN_APT}

COPY install /tmp/rea-install
RUN sh /tmp/rea-install/install.sh && rm -rf /tmp/rea-install

# The application and the agent are different users, and only the application's may enter its home or see the seed.
RUN (id -u ${user} || useradd --user-group --no-create-home --home-dir ${COMPUTER_HOME} ${user}) \\
 && useradd --user-group --create-home --uid ${agentUid} --no-log-init --shell /bin/bash ${agentUser} \\
 && rm -rf ${COMPUTER_HOME} \\
 && install -d -o ${user} -g ${user} -m 700 ${COMPUTER_HOME} ${privateFolder} \\
 && install -d -o ${user} -g ${user} -m 755 ${publicFolder} \\
 && install -d -m 1777 /tmp/.X11-unix

COPY rea ${rea}
RUN find ${rea} ! -perm 755 -exec chmod 755 {} + && rea --version
COPY --chown=${user}:${user} bundle ${bundle}
# Some builders ignore --chown, and only its owner may read the seed.
RUN find ${bundle} ! -user ${user} -exec chown ${user}:${user} {} +

WORKDIR /home/${agentUser}
`;
}

/** The build context, apart from the seed's files and the executable, which are linked in. It holds no task. */
export function imageContextFiles(contents: BundleContents, baseImage: string, withSolution: boolean): BundleFile[] {
  const { plan, origin, capture } = contents;
  const { sources, download } = plan.install;
  const manifest: Manifest = {
    ...screenAndToolFields(contents.screen, contents.toolSet, plan),
    target: "harbor",
    capture: origin,
    plan,
    seed_folder: SEED_FOLDER,
    tasks: [],
    limitations: [],
  };
  const keys = new Map(sources.map(({ key }) => [key.path, key.sha256]));
  return [
    { path: "Dockerfile", content: dockerfile(baseImage) },
    { path: `bundle/${MANIFEST_NAME}`, content: jsonFile(manifest) },
    { path: "install/install.sh", content: installScript(plan.install, withSolution) },
    ...(download ? [{ path: "install/install-package.sh", content: installPackageScript(download) }] : []),
    ...[...keys].map(([path, sha256]) => ({ path: `install/${path}`, content: capture.readContent(sha256) })),
  ];
}
