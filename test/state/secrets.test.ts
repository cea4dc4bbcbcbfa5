import { expect, test } from "bun:test";
import { generateKeyPairSync } from "node:crypto";
import { secretByPath } from "../../src/state/secret-places";
import { type SecretKind, secretByContent } from "../../src/state/secrets";

const PLACES: Record<string, SecretKind | undefined> = {
  ".ssh/work": "key_store",
  "backup/old-home/.gnupg/private-keys-v1.d/A1.key": "key_store",
  ".local/share/keyrings/login.keyring.temp-4711": "key_store",
  "Documents/Passwords.kdbx": "key_store",
  "Downloads/id_rsa (1)": "private_key",
  ".aws/sso/cache/0f.json": "credentials",
  ".docker/config.json": "credentials",
  ".cargo/credentials.toml": "credentials",
  "work/shop/.env.production": "credentials",
  "work/shop/..env.swp": "credentials",
  ".netrc~": "credentials",
  ".config/chromium/Default/Login Data-journal": "browser_logins",
  "snap/chromium/common/chromium/Default/Cookies": "browser_logins",
  ".var/app/org.mozilla.firefox/.mozilla/firefox/x.default/cookies.sqlite-wal": "browser_logins",
  ".bash_history-04121.tmp": "history",
  ".local/share/fish/fish_history": "history",
  "Documents/Cookies": undefined,
  "Documents/family_history.odt": undefined,
  "Documents/credentials.odt": undefined,
  "work/shop/.env.example": undefined,
  "work/shop/.env/lib/site.py": undefined,
  ".ssh/id_rsa.pub": undefined,
  ".config/Mousepad/accels.scm": undefined,
};

test("a path says which kind of secret is kept there", () => {
  expect(Object.fromEntries(Object.keys(PLACES).map((path) => [path, secretByPath(path)]))).toEqual(PLACES);
});

test("a private key is known by its content in every encoding, and a public one is none", () => {
  const pairs = [
    [generateKeyPairSync("rsa", { modulusLength: 1024 }), "pkcs1"],
    [generateKeyPairSync("ec", { namedCurve: "P-256" }), "sec1"],
    [generateKeyPairSync("ed25519"), "pkcs8"],
  ] as const;
  for (const [{ privateKey, publicKey }, ownType] of pairs) {
    for (const type of [ownType, "pkcs8"] as const) {
      const pem = Buffer.from(privateKey.export({ type, format: "pem" }));
      for (const bytes of [pem, Buffer.from(pem.toString("base64")), privateKey.export({ type, format: "der" })])
        expect(secretByContent(bytes)).toBe("private_key");
    }
    expect(secretByContent(publicKey.export({ type: "spki", format: "der" }))).toBeUndefined();
    expect(secretByContent(Buffer.from(publicKey.export({ type: "spki", format: "pem" })))).toBeUndefined();
  }
});

test("a token is known by its shape, and prose about secrets is none", () => {
  expect(secretByContent(Buffer.from(`export CI=ghp_${"a1".repeat(18)}\n`))).toBe("token");
  expect(secretByContent(Buffer.from("The secretary has spoken: keep your private key safe."))).toBeUndefined();
});

test.each([
  ["name,url,username,password,note\nShop,https://example.com,me,plum,\n", "key_store"],
  ['"url","username","password"\r\n"https://example.com","me","plum"\r\n', "key_store"],
  ["folder,name,login_uri,login_username,login_password\n,Shop,example.com,me,plum\n", "key_store"],
  ["\ufeffAccess key ID,Secret access key\nA,B\n", "key_store"],
  [`[Interface]\nPrivateKey = ${Buffer.alloc(32, 7).toString("base64")}\n`, "private_key"],
  ["-----BEGIN PRIVATE KEY----- MC4CAQAwBQYDK2VwBCIEIA", "private_key"],
  ["name,url,username,password\n", undefined],
  ["name,url,password_changed\nShop,example.com,2020\n", undefined],
  ["A key starts with `-----BEGIN RSA PRIVATE KEY-----` and goes on in base64.", undefined],
] as const)("%j holds %s", (text, kind) => {
  expect(secretByContent(Buffer.from(text))).toBe(kind);
});
