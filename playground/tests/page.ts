// What the tests share: the built page, opened as a file in Chromium with no network.

import { test as base, expect, type Page } from "@playwright/test";

export const PAGE = new URL("../../target/playground/index.html", import.meta.url);

/** Its comment takes different numbers of bytes, characters and UTF-16 units. It needs the macro `LEVEL`. */
export const MIPS = `// Größe 🙂
Texture2DArray<float4> t;
float4 main(nointerpolation uint2 p : P) : SV_Target { return sqrt(t.mips[LEVEL][uint3(5, p.y, 1)]); }`;

/** A test whose page has compiled its first lesson. It fails if the page throws. */
export const test = base.extend<{ needsChromium: undefined }>({
  needsChromium: [
    async ({ launchOptions }, use) => {
      base.skip(!launchOptions.executablePath, "there is no chromium on the path");
      await use(undefined);
    },
    { auto: true },
  ],
  page: async ({ page }, use) => {
    page.on("pageerror", (error) => expect.soft(error.message).toContain("staged trap"));
    await page.goto(PAGE.href);
    await compiled(page);
    await use(page);
  },
});

export const editor = (page: Page) => page.getByRole("textbox", { name: "Shader source" });
export const box = (page: Page, name: "Flags" | "Defines") => page.getByRole("textbox", { name });
export const tab = (page: Page, name: string) => page.getByRole("navigation").getByRole("link", { name });
export const lit = (page: Page, pane: string) => page.locator(`#${pane} .lit`);
export const compiled = (page: Page) => expect(page.locator("body")).toHaveAttribute("aria-busy", "false");

/** Keeps the page's timers from firing until the test moves its clock. */
export async function stopTime(page: Page) {
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(600_000);
}

/** Replaces the source. */
export async function enter(page: Page, source: string) {
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(source);
  await compiled(page);
}

export async function enterMips(page: Page) {
  await box(page, "Defines").fill("LEVEL=2");
  await enter(page, MIPS);
}

/** Moves the mouse to the first character of `text`, where that first stands in the source. */
export async function point(page: Page, text: string) {
  const { x, y } = await editor(page).evaluate((content, text) => {
    let offset = content.textContent.indexOf(text);
    const nodes = document.createTreeWalker(content, NodeFilter.SHOW_TEXT);
    while (offset >= 0 && nodes.nextNode()) {
      const { length } = nodes.currentNode as Text;
      if (offset < length) {
        const range = new Range();
        range.setStart(nodes.currentNode, offset);
        range.setEnd(nodes.currentNode, offset + 1);
        const { left, top, height } = range.getBoundingClientRect();
        return { x: left + 2, y: top + height / 2 };
      }
      offset -= length;
    }
    throw new Error(`the source has no ${text}`);
  }, text);
  await page.mouse.move(x, y);
}
