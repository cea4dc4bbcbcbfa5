import { dirname, join } from "./path";

const SOURCE = dirname(import.meta.dir);

export interface Runtime {
  target: Bun.Build.CompileTarget;
  /** The Bun that becomes part of the executable. Given, so that none is downloaded. */
  executablePath: string;
}

const OWN_RUNTIME: Runtime = {
  target: process.arch === "arm64" ? "bun-linux-arm64" : "bun-linux-x64",
  executablePath: process.execPath,
};

/** Commander imports these for programs as subcommands and for help. Loading them would add 3 ms to every command. */
const LAZY_MODULES: Readonly<Record<string, string>> = {
  "node:child_process":
    'export default new Proxy({}, { get: (_, name) => process.getBuiltinModule("child_process")[name] });',
  "node:util":
    'export const stripVTControlCharacters = (text) => process.getBuiltinModule("util").stripVTControlCharacters(text);',
};

const LAZY_COMMANDER_IMPORTS: Bun.BunPlugin = {
  name: "lazy commander imports",
  setup(build) {
    const namespace = "lazy";
    build.onResolve({ filter: /^node:/ }, ({ path, importer }) =>
      path in LAZY_MODULES && importer.includes("/commander/lib/") ? { path, namespace } : undefined,
    );
    build.onLoad({ filter: /./, namespace }, ({ path }) => ({ contents: LAZY_MODULES[path] ?? "", loader: "js" }));
  },
};

/**
 * What of Bun is left out, beside its own command line, to stay under the 100 MB that GitHub accepts for a file. A program
 * that asks for another locale ends at once. Bun's published types do not know this option yet.
 */
const TRIMMED = {
  trim: {
    locales: ["en", "en-GB"],
    remove: [
      ...[
        "bundler",
        "plugin",
        "test",
        "inspector",
        "profiler",
        "native-addons",
        "shell",
        "terminal",
        "cron",
        "webview",
      ],
      ...["sql", "redis", "s3", "http2", "http3", "udp", "fs-router", "html-rewriter", "url-pattern", "markdown"],
      ...["password", "secrets", "csrf", "cookie"],
    ],
  },
};

/** Compiles the source that this file is part of. The same source, runtime and working directory give the same bytes. */
export async function compileExecutable(outfile: string, runtime: Runtime): Promise<void> {
  const workers = [...new Bun.Glob("**/*.worker.ts").scanSync(SOURCE)].sort();
  await Bun.build({
    entrypoints: ["cli/main.ts", ...workers].map((path) => join(SOURCE, path)),
    root: SOURCE,
    format: "esm",
    splitting: true,
    bytecode: true,
    plugins: [LAZY_COMMANDER_IMPORTS],
    minify: { syntax: true, whitespace: true },
    compile: {
      ...runtime,
      outfile,
      // Otherwise values from the caller's folder would reach rea and the applications that it launches.
      autoloadDotenv: false,
      autoloadBunfig: false,
      ...TRIMMED,
    },
  });
}

if (import.meta.main) await compileExecutable(process.argv[2] ?? "rea", OWN_RUNTIME);
