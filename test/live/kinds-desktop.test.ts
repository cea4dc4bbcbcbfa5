import { expect, test } from "bun:test";
import { leftoversIn, plainBundle, startServing } from "../support/private-desktop";
import { rea } from "../support/rea";
import { scratchFolder } from "../support/scratch";

// Several applications and local services on the private desktop, from bundles that are written by hand.

const PORT = 8150;
const site = (port = PORT) => ({ command: ["python3", "-m", "http.server", `${port}`, "--bind", "127.0.0.1"], port });
const delayed = (seconds: number, command: string) => ["sh", "-c", `sleep ${seconds}; exec ${command}`];

async function errorOf(options: Parameters<typeof plainBundle>[0], words = ["--", "true"]) {
  const temporary = scratchFolder();
  const { exitCode, json } = await rea(["run", plainBundle(options), ...words], { env: { TMPDIR: temporary } });
  expect(exitCode).toBe(4);
  expect(leftoversIn(temporary).filter((name) => !name.endsWith(".png"))).toEqual([]);
  return json.error;
}

test("applications end up in the same places, with the first on top, whichever is slower", async () => {
  const layouts = [];
  for (const [command, other] of [
    [delayed(1, "mousepad note.txt"), ["galculator"]],
    [["mousepad", "note.txt"], delayed(1, "galculator")],
  ]) {
    await using serving = await startServing(plainBundle({ command, others: [[other, "Galculator"]] }));
    const windowOf = async (app: string) => {
      const [{ bounds, active }] = (await serving.ask("listWindows", { app })).windows;
      return { bounds, active };
    };
    layouts.push([await windowOf("mousepad"), await windowOf("galculator")]);
  }
  expect(layouts[0]).toEqual(layouts[1]);
  expect(layouts[0].map(({ active }) => active)).toEqual([true, false]);
});

test("the error names the application that ended, and has its own stderr", async () => {
  const others: [string[], string][] = [[["sh", "-c", "printf 'no licence' >&2; exit 3"], "Plotter"]];
  expect(await errorOf({ others })).toMatchObject({
    code: "application_exited",
    message: "Plotter exited with status 3 before its window was ready. Its stderr ends:\nno licence",
  });
});

test("a service that dies, at its start or later, or never listens gives its stderr", async () => {
  const service = (script: string) => [{ command: ["sh", "-c", `echo broken >&2; ${script}`], port: PORT }];
  const expected = (what: string) => ({
    code: "service_failed",
    message: expect.stringContaining(`${what}. Its stderr ends:\nbroken`),
  });
  expect(await errorOf({ services: service("exit 2") })).toMatchObject(expected("exited with status 2"));
  expect(await errorOf({ services: service("sleep 99") }, ["--ready-timeout", "1", "--", "true"])).toMatchObject(
    expected(`did not listen on port ${PORT} in 1 s`),
  );
  const untilAsked = service(`${site().command.join(" ")} & until [ -e stop ]; do sleep 0.05; done; rm stop; exit 5`);
  const stop = 'cd "$REA_DESKTOP_HOME"; touch stop; while [ -e stop ]; do sleep 0.05; done; sleep 0.5';
  expect(await errorOf({ services: untilAsked }, ["--", "sh", "-c", stop])).toMatchObject(
    expected("exited with status 5"),
  );
});

test("a service has the desktop's own loopback, and is started anew by a reset", async () => {
  using taken = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response("the host's") });
  const { port } = taken;
  const fetchNote = `import urllib.request as u; print(u.urlopen("http://127.0.0.1:${port}/note.txt").read().decode())`;
  const command = ["sh", "-c", `note=$(python3 -c '${fetchNote}'); exec mousepad "$note.txt"`];
  await using serving = await startServing(plainBundle({ command, services: [site(port)] }));
  expect((await serving.ask("reset")).window.title).toContain("Birch.txt");

  const error = await errorOf({ services: [site(port)] }, ["--no-isolation", "--", "true"]);
  expect(error.message).toBe(`Another program listens on port ${port}, which a service needs.`);
});
