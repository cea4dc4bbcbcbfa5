import type { SecretKind } from "./secrets";

/**
 * Where programs keep secrets: the last names of a path, separated by blanks, with `*` for any part of a name and `?`
 * for a blank. One that ends in `/` is a folder, with all that it holds. They match at any depth, because a snap, a
 * flatpak and a backup each have a home of their own. One that starts with `+` is too common a name to count outside a
 * hidden folder: `Documents/Cookies` is a recipe.
 */
const PLACES: readonly (readonly [SecretKind, string])[] = [
  ["private_key", "id_rsa id_dsa id_ecdsa id_ed25519 *.ppk *.p12 *.pfx *.p8 *.jks *.keystore secring.gpg"],
  [
    "key_store",
    `.ssh/ .gnupg/ .pki/ .password-store/ .passage/ .ecryptfs/ .putty/ .electrum/ .ethereum/keystore/ .android/adbkey
     share/keyrings/ .gnome2/keyrings/ kwalletd/ python_keyring/ share/gopass/ sops/age/ +Bitwarden*/ +1Password/
     .config/op/ +rbw/ +lpass/ .lpass/ *.kdbx *.kdb *.psafe3 *.kwl *.keyring wallet.dat`,
  ],
  [
    "credentials",
    `.env .envrc +*.env .netrc .authinfo .git-credentials git/credentials .pgpass .pg_service.conf .my.cnf .mylogin.cnf
     .npmrc .yarnrc.yml .pypirc .s3cfg .boto .passwd-s3fs .vault-token .terraformrc .databrickscfg .smbcredentials
     .msmtprc .fetchmailrc .mbsyncrc .htpasswd .Xauthority .ICEauthority .google_authenticator .dockercfg
     .erlang.cookie +*_cookie_secret
     .aws/ .azure/ .oci/ .kube/ .config/gcloud/ .config/doctl/ .config/hcloud/ .config/rclone/ .subversion/auth/
     .docker/config.json helm/registry/ gh/hosts.yml .config/hub glab-cli/ github-copilot/ .m2/settings*.xml
     .gradle/gradle.properties .kaggle/ .vnc/passwd pulse/cookie filezilla/sitemanager.xml filezilla/recentservers.xml
     +credentials +.credentials +auth.json +auth.toml +token +tokens +stored_tokens +secrets`,
  ],
  [
    "browser_logins",
    `+Login?Data +Cookies +Extension?Cookies +Safe?Browsing?Cookies +Web?Data +Account?Web?Data +Trust?Tokens
     logins.json logins-backup.json +logins.db signons.sqlite key3.db key4.db cookies.sqlite
     +sessionstore.jsonlz4 +sessionstore-backups/ .wget-cookies`,
  ],
  [
    "history",
    `.*_history .*-history .history .histfile .zhistory .Rhistory .lesshst .viminfo .dbshell .octave_hist
     .bash_sessions/ .zsh_sessions/ +*_history +shada/ share/atuin/ share/mcfly/ share/xonsh/ +history.sqlite
     +bash/history +zsh/history +nushell/history +PSReadLine/`,
  ],
];

/** What makes the name of a copy, journal or swap file: `.netrc~`, `Cookies-journal`, `.bash_history-0412.tmp`. */
const [COPY_PREFIX, COPY_SUFFIX] = ["[.#~]*", "(?:[.#~_ -][^/]*)?"];
/** These are made to be shown: `id_rsa.pub`, `.env.example`. */
const PUBLISHED = /\.(pub|example|sample|template)$/;

function patternOf(place: string): string {
  const names = place
    .replace(/^\+/, "")
    .split("/")
    .map((name) => name.replaceAll(".", "\\.").replaceAll("*", "[^/]*").replaceAll("?", " "));
  const isFolder = place.endsWith("/");
  const [last, ...above] = (isFolder ? names.slice(0, -1) : names).toReversed();
  const folders = above.toReversed().map((name) => `${name}/`);
  return `${folders.join("")}${COPY_PREFIX}${last}${COPY_SUFFIX}${isFolder ? "/" : "$"}`;
}

const PLACE_PATTERNS = PLACES.map(([kind, text]) => {
  const anyOf = (common: boolean): RegExp => {
    const places = text.split(/\s+/).filter((place) => place.startsWith("+") === common);
    return new RegExp(`/(?:${places.map(patternOf).join("|") || "(?!)"})`);
  };
  return { kind, anywhere: anyOf(false), hiddenOnly: anyOf(true) };
});

/**
 * The kind of secret that programs keep in a file of this path, which is relative to the home where it lies in one.
 * The file may hold none yet: a new browser profile has an empty `Login Data`.
 */
export function secretByPath(path: string): SecretKind | undefined {
  if (PUBLISHED.test(path)) return undefined;
  const rooted = `/${path}`;
  const hidden = rooted.includes("/.") || rooted.startsWith("/snap/");
  return PLACE_PATTERNS.find(({ anywhere, hiddenOnly }) => anywhere.test(rooted) || (hidden && hiddenOnly.test(rooted)))
    ?.kind;
}
