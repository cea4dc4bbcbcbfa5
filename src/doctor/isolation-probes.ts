import { readFileSync } from "node:fs";
import { isolationProblem } from "../desktop/requirements";
import { gap, type Observation, ok } from "./finding";

const SYSCTL_FILE = "/etc/sysctl.d/60-user-namespaces.conf";
const lasting = (setting: string): string =>
  `echo ${setting} | sudo tee -a ${SYSCTL_FILE} && sudo sysctl -p ${SYSCTL_FILE}`;

/** Ubuntu's own profile, which lifts the restriction for bubblewrap alone and not for what runs inside it. */
const ALLOW_BUBBLEWRAP = [
  "sudo apt-get install apparmor-profiles",
  "sudo install -m 644 /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/",
  "sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict",
].join(" && ");

/** Kernel settings that deny user namespaces at the value `denying`. */
const SWITCHES = [
  {
    key: "user.max_user_namespaces",
    denying: "0",
    fix: lasting("user.max_user_namespaces=15000"),
    cause: "the kernel allows none",
  },
  {
    key: "kernel.unprivileged_userns_clone",
    denying: "0",
    fix: lasting("kernel.unprivileged_userns_clone=1"),
    cause: "the kernel keeps them for root",
  },
  {
    key: "kernel.apparmor_restrict_unprivileged_userns",
    denying: "1",
    fix: ALLOW_BUBBLEWRAP,
    cause: "AppArmor restricts them, as on stock Ubuntu 24.04",
  },
] as const;

function readKernelSetting(key: string): string | undefined {
  try {
    return readFileSync(`/proc/sys/${key.replaceAll(".", "/")}`, "utf8").trim();
  } catch {
    return undefined;
  }
}

/** Finds the setting behind bubblewrap's complaint. Where none denies, a container's filter is the usual cause. */
export function explainDenial(complaint: string, readSetting = readKernelSetting): Observation {
  const culprit = SWITCHES.find(({ key, denying }) => readSetting(key) === denying);
  if (!culprit) {
    const fix = "docker run --privileged …  # in a container; or pass --no-isolation to rea";
    return gap(`denied, though by no kernel setting that rea knows (${complaint})`, fix);
  }
  return gap(`${culprit.cause} (${complaint})`, culprit.fix);
}

export async function probeUserNamespaces(): Promise<Observation> {
  const complaint = await isolationProblem();
  return complaint ? explainDenial(complaint) : ok("bubblewrap can isolate a desktop");
}
