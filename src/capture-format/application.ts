import { z } from "zod";
import { sha256Schema } from "./state";

/** From os-release: `{id: "ubuntu", name: "Ubuntu", version: "24.04", codename: "noble"}`. */
export const distributionSchema = z.object({
  id: z.string(),
  name: z.string(),
  version: z.string().nullable(),
  codename: z.string().nullable(),
  /** The Ubuntu or Debian release that a derivative such as Linux Mint is built on. */
  derived_from: z.object({ id: z.string(), codename: z.string() }).optional(),
});

/** One package index of apt that lists the installed version. */
const aptSourceSchema = z.object({
  /** Never holds a user name or password. */
  uri: z.string(),
  had_credentials: z.boolean().default(false),
  /** As the sources entry spells it. A flat repository's ends in `/`. */
  suite: z.string(),
  /** Null in a flat repository. */
  component: z.string().nullable(),
  /** What apt reports as `o=`; null when the repository names none. */
  origin: z.string().nullable().optional(),
  /** What apt reports as `a=`, or else the codename. */
  release: z.string().nullable().optional(),
  codename: z.string().nullable().optional(),
  /** The entry's `arch=` restriction; null when it has none. */
  architectures: z.array(z.string()).nullable().optional(),
  /** The one key that gpgv verified a vendor repository with. Its bytes are in `content/<sha256>`. */
  signing_key: z.object({ sha256: sha256Schema, fingerprint: z.string(), armored: z.boolean() }).optional(),
  signing_key_reason: z.string().optional(),
  /** The application's other packages, such as its libraries, that this repository lists and no distribution archive does. */
  supplies: z.array(z.string()).default([]),
  /** The repository's other components that some of `supplies` are in. */
  supplying_components: z.array(z.string()).optional(),
});

const packageFileSchema = z.object({
  name: z.string(),
  sha256: sha256Schema,
  size: z.number(),
  architecture: z.string(),
  /** The first alternative of each Pre-Depends and Depends entry, as a bare name. */
  depends: z.array(z.string()),
});

const dpkgPackageSchema = z.object({
  kind: z.literal("dpkg"),
  name: z.string(),
  version: z.string(),
  architecture: z.string(),
  sources: z.array(aptSourceSchema),
  /** Set when apt could not say where the package comes from, so that an empty `sources` means "unknown". */
  sources_reason: z.string().optional(),
  /** The executable's package, where it is not the desktop entry's. */
  executable_package: z.string().optional(),
  executable_package_reason: z.string().optional(),
  /** Owners of the libraries that the program loads. Looked for only when no distribution archive lists the package. */
  library_packages: z.array(z.string()).default([]),
  /** Each dependency that is satisfied by another package than the one it names first: a provider or an alternative. */
  providers: z.array(z.object({ wanted: z.string(), installed: z.string() })).default([]),
  /**
   * Owners of the code that the application's processes mapped or ran, beyond its dependencies and the desktop's own.
   * `same_source` says that one is built from the application's source package. Absent when it is unknown.
   */
  used_packages: z.array(z.object({ name: z.string(), same_source: z.boolean() })).optional(),
  /** Which of the packages named above each distribution archive offers, in any version. */
  archive_offers: z
    .array(z.object({ distribution: z.string(), codename: z.string(), packages: z.array(z.string()) }))
    .default([]),
  package_file: packageFileSchema.optional(),
  /** Why the file given as `--package-file` was not recorded. */
  package_file_reason: z.string().optional(),
});

const packageSchema = z.discriminatedUnion("kind", [
  dpkgPackageSchema,
  z.object({ kind: z.literal("snap"), name: z.string() }),
  z.object({ kind: z.literal("flatpak"), name: z.string() }),
  z.object({ kind: z.literal("appimage"), name: z.string() }),
  /** dpkg answered, and no package owns the entry or the program. */
  z.object({ kind: z.literal("none") }),
  z.object({ kind: z.literal("unknown"), reason: z.string() }),
]);

/** What the application is, how it was installed, and how to launch and recognise it. */
export const applicationSchema = z.object({
  /** The entry's `Name`, or else the program's file name. */
  name: z.string(),
  desktop_entry: z
    .object({ id: z.string(), path: z.string(), exec: z.string(), startup_wm_class: z.string().nullable() })
    .nullable(),
  launch: z.object({
    kind: z.enum(["desktop_entry", "executable"]),
    /** The whole command as it was run, an `env` prefix and the caller's arguments included. */
    command: z.array(z.string()).min(1),
    /** Which word of `command` is the program: above 0 after an `env` prefix. */
    program_index: z.number().int().nonnegative(),
    /** The caller's `--argument` values. */
    arguments: z.array(z.string()),
    working_directory: z.string(),
  }),
  /** Where the lookup found the program, and that path with every link followed. */
  executable: z.object({ path: z.string(), resolved_path: z.string() }),
  package: packageSchema,
  electron: z.boolean(),
  /** The package's, program's and entry's names, which state directories and dconf subtrees are named after. */
  names: z.array(z.string()),
  /** Absolute candidates, as named and not resolved. Most do not exist; a KDE `<name>rc` is a file. */
  state_directories: z.array(z.string()),
  /** Those that its GSettings schemas declare, such as `/org/gnome/gnumeric/`. Absent in a capture of format 1. */
  dconf_subtrees: z.array(z.string()).optional(),
  /** Candidates for either half of WM_CLASS, in lower case. */
  window_classes: z.array(z.string()),
  /** The system that it is installed on. `architecture` is in dpkg's spelling. */
  system: z.object({ distribution: distributionSchema.nullable(), architecture: z.string() }),
});

export type Application = z.infer<typeof applicationSchema>;
export type ApplicationPackage = z.infer<typeof packageSchema>;
export type DpkgPackage = z.infer<typeof dpkgPackageSchema>;
export type AptSource = z.infer<typeof aptSourceSchema>;
export type PackageFile = z.infer<typeof packageFileSchema>;
export type Distribution = z.infer<typeof distributionSchema>;

/** `DB Browser`, `db-browser` and `DBBrowser` are one name. */
export const foldName = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

type Classed = { class: string | null; instance: string | null };

/** The halves of a window's WM_CLASS, in lower case. */
export const classesOf = (window: Classed): string[] =>
  [window.class, window.instance].flatMap((half) => half?.toLowerCase() ?? []);

export function hasClassOf(application: Application, window: Classed): boolean {
  return classesOf(window).some((name) => application.window_classes.includes(name));
}
