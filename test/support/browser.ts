import { afterAll, beforeAll, expect } from "bun:test";
import { pathToFileURL } from "node:url";
import { type Browser, chromium } from "playwright-core";
import { CHROMIUM } from "./rea";

const OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"];

export const launchBrowser = () => chromium.launch({ executablePath: `/usr/bin/${CHROMIUM}`, args: OFFLINE });

/** One Chromium for the file. What it returns opens a local page, which may ask for nothing else and log no error. */
export function usingBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser?.close());
  return async (path: string, options = {}) => {
    const page = await browser.newPage({ offline: true, viewport: { width: 1200, height: 800 }, ...options });
    const url = pathToFileURL(path).href;
    const strays: string[] = [];
    page.on(
      "request",
      (request) => request.url() === url || request.url().startsWith("data:") || strays.push(request.url()),
    );
    page.on("console", (message) => strays.push(message.text()));
    await page.goto(url);
    expect(strays).toEqual([]);
    return Object.assign(page, { textOf: (selector: string) => page.locator(selector).allInnerTexts() });
  };
}
