const MANIFESTS = ["[Content_Types].xml", "META-INF/manifest.xml"];

/** Tells an office file from another archive without resolving it. */
export const hasOfficeManifest = (entries: readonly { name: string }[]): boolean =>
  entries.some(({ name }) => MANIFESTS.includes(name));
