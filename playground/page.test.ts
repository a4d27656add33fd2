// The built page, opened as a file in Chromium with no network.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, type Page, test } from "@playwright/test";

const PAGE = new URL("../target/playground/index.html", import.meta.url);
/** Its comment takes different numbers of bytes, characters and UTF-16 units. */
const MIPS = `// Größe 🙂
Texture2DArray<float4> t;
float4 main(nointerpolation uint2 p : P) : SV_Target { return sqrt(t.mips[LEVEL][uint3(5, p.y, 1)]); }`;

const editor = (page: Page) => page.getByRole("textbox", { name: "Shader source" });
const compiled = (page: Page) => expect(page.locator("body")).toHaveAttribute("aria-busy", "false");
const lit = (page: Page, pane: string) => page.locator(`#${pane} .lit`);

async function enter(page: Page, source: string) {
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(source);
  await compiled(page);
}

test("the download is under 1.6 MB", () => {
  expect(gzipSync(readFileSync(PAGE)).length).toBeLessThan(1_600_000);
});

test.describe("in Chromium", () => {
  test.skip(({ launchOptions }) => !launchOptions.executablePath, "there is no chromium on the path");

  test.beforeEach(async ({ page }) => {
    page.on("pageerror", (error) => expect.soft(error.message).toContain("staged trap"));
    await page.goto(PAGE.href);
    await page.getByLabel("Defines").fill("LEVEL=2");
    await compiled(page);
  });

  test("a typed fetch lights up on each target, and each target lights it", async ({ page }) => {
    await editor(page).press("ControlOrMeta+a");
    await page.keyboard.type(MIPS);
    await compiled(page);
    await editor(page).getByText("LEVEL").hover();
    const fetches = {
      optimised: "resource.load.level",
      spirv: "OpImageFetch",
      dxil: "textureLoad",
      amdgpu: "image.load.mip.2darray",
    };
    for (const [pane, fetch] of Object.entries(fetches)) {
      await expect(lit(page, pane).filter({ hasText: fetch })).toBeInViewport();
      await expect(lit(page, pane).filter({ hasText: /sqrt|unary/i })).toHaveCount(0);
    }
    await expect(page.locator("figure tr")).toHaveText(["x5", "yp.yat run time", "slice1", "levelLEVEL= 2"]);
    await expect(page.locator("svg .stripe")).toHaveCount(1);

    for (const [pane, fetch] of Object.entries(fetches)) {
      await page.getByRole("heading", { level: 1 }).hover();
      await expect(lit(page, "source")).toContainText(["main"]);
      await page.locator(`#${pane} .cm-line`, { hasText: fetch }).first().hover();
      await expect(lit(page, "source")).toHaveText("t.mips[LEVEL][uint3(5, p.y, 1)]");
    }
  });

  test("the keyboard alone opens a pane and points", async ({ page }) => {
    await page.getByRole("button", { name: "Typed program" }).press("Enter");
    await expect(lit(page, "program")).toContainText("float4 corner");
    await editor(page).press("ArrowDown");
    await expect(lit(page, "program")).toContainText("float4 here");
    await page.keyboard.press("Tab");
    await expect(editor(page)).not.toBeFocused();
  });

  test("an error is underlined in place, and bad flags are named", async ({ page }) => {
    await enter(page, MIPS.replace("mips", "mipz"));
    await expect(page.locator(".cm-lintRange-error")).toHaveText("mipz");
    await expect(page.locator("#problems")).toContainText("has no member mipz");
    await expect(page.getByRole("button", { name: "Download .spv" })).toBeDisabled();
    await page.getByLabel("Flags").fill("-T ps_6_0 -frobnicate");
    await expect(page.locator("#problems")).toContainText("unknown flag -frobnicate");
  });

  test("a shared link brings back the source, flags and defines", async ({ page, context }) => {
    await page.getByLabel("Flags").fill("-T ps_6_6 -ftime-report");
    await enter(page, MIPS);
    await page.getByRole("button", { name: "Copy link" }).click();
    const other = await context.newPage();
    await other.goto(page.url());
    await other.reload();
    await expect(editor(other).locator(".cm-line")).toHaveText(MIPS.split("\n"));
    await expect(other.getByLabel("Flags")).toHaveValue("-T ps_6_6 -ftime-report");
    await expect(other.getByLabel("Defines")).toHaveValue("LEVEL=2");
    await expect(other.locator("#status")).toContainText("Compiled in");
    await other.goto(page.url().slice(0, -20));
    await expect(editor(other)).toContainText("This link is damaged");
  });

  test("the downloads are the command line's bytes", async ({ page }, { outputDir }) => {
    await enter(page, MIPS);
    for (const [extension, flags] of Object.entries({ spv: ["-spirv"], dxil: [] })) {
      const started = page.waitForEvent("download");
      await page.getByRole("button", { name: `Download .${extension}` }).click();
      const download = await started;
      await download.saveAs(`${outputDir}/download`);
      const command = ["-T", "ps_6_0", "-DLEVEL=2", ...flags, "-", "-Fo", `${outputDir}/command`];
      execFileSync("cargo", ["run", "--quiet", "--package", "hlslc", "--", ...command], { input: MIPS });
      expect(download.suggestedFilename()).toBe(`shader.${extension}`);
      expect(readFileSync(`${outputDir}/download`)).toEqual(readFileSync(`${outputDir}/command`));
    }
  });

  test("each lesson compiles cleanly, and opens on code and a picture", async ({ page }) => {
    const lessons = await page.getByRole("navigation").getByRole("link").all();
    expect(lessons).toHaveLength(6);
    for (const lesson of lessons) {
      await lesson.click();
      await expect(lesson).toHaveAttribute("aria-current", "true");
      await compiled(page);
      await expect(page.locator("#problems")).toBeEmpty();
      await expect(page.locator("#inspector figure").first()).toBeVisible();
      for (const pane of ["spirv", "dxil", "amdgpu"]) await expect(lit(page, pane).first()).toBeAttached();
    }
  });

  test("markup in the source stays text", async ({ page }) => {
    const markup = "<img src=x>";
    await enter(page, `#error ${markup}`);
    await expect(page.locator("#problems")).toContainText(markup);
    await enter(page, `Texture1D t; float4 main() : SV_Target { return t[1 /*${markup}*/ + 1]; }`);
    await expect(page.locator("#inspector figure table")).toContainText(markup);
    await expect(page.locator("img[src]")).toHaveCount(0);
  });

  test("the compiler starts again after a trap", async ({ page }) => {
    await page.workers()[0]?.evaluate(() => {
      TextDecoder.prototype.decode = () => {
        throw new WebAssembly.RuntimeError("staged trap");
      };
    });
    await enter(page, MIPS);
    await expect(page.locator("#problems")).toContainText("the compiler stopped");
    await enter(page, `${MIPS}\n`);
    await expect(page.locator("#status")).toContainText("Compiled in");
  });

  test("the compiler starts again after it fails to answer", async ({ page }) => {
    await page.clock.install();
    await page.workers()[0]?.evaluate(() => {
      self.onmessage = null;
    });
    await page.getByLabel("Defines").fill("A");
    await page.clock.fastForward("01:00");
    await expect(page.locator("#problems")).toContainText("it took over");
    await page.getByLabel("Defines").fill("B");
    await expect(page.locator("#status")).toContainText("Compiled in");
  });
});
