// The compiler in its worker: what it gives, and when it is slow or fails.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { box, compiled, editor, enter, enterMips, MIPS, stopTime, test } from "./page";

/** Runs `stage` in the worker that compiles. */
async function inWorker(page: Page, stage: () => void) {
  const [worker] = page.workers();
  if (!worker) throw new Error("there is no worker");
  await worker.evaluate(stage);
}

/** Makes the next compilation spin for ever. */
const hang = (page: Page) =>
  inWorker(page, () => {
    self.onmessage = () => {
      while (true);
    };
  });

/** What the command line makes of `MIPS`. */
function commandBytes(path: string, flags: string[]) {
  const command = ["-T", "ps_6_0", "-DLEVEL=2", ...flags, "-", "-Fo", path];
  execFileSync("cargo", ["run", "--quiet", "--package", "hlslc", "--", ...command], { input: MIPS });
  return readFileSync(path);
}

test("the downloads are the command line's bytes", async ({ page }, { outputDir }) => {
  await enterMips(page);
  for (const [extension, flags] of Object.entries({ spv: ["-spirv"], dxil: [] })) {
    const started = page.waitForEvent("download");
    await page.getByRole("button", { name: `Download .${extension}` }).click();
    const download = await started;
    await download.saveAs(`${outputDir}/download`);
    expect(download.suggestedFilename()).toBe(`shader.${extension}`);
    expect(readFileSync(`${outputDir}/download`)).toEqual(commandBytes(`${outputDir}/command`, flags));
  }
});

test("a download during a slow compilation waits for it", async ({ page }, { outputDir }) => {
  await enterMips(page);
  await box(page, "Defines").fill("LEVEL=1");
  await compiled(page);
  await stopTime(page);
  await inWorker(page, () => {
    const answer = self.onmessage;
    self.onmessage = (request) => self.addEventListener("release", () => answer?.call(self, request));
  });
  await box(page, "Defines").fill("LEVEL=2");
  await expect(page.getByText("Compiling…")).toBeVisible();
  const started = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download .dxil" }).click();
  await expect(page.getByRole("button", { name: "Waiting for the compiler" })).toBeVisible();
  await inWorker(page, () => void self.dispatchEvent(new Event("release")));
  await (await started).saveAs(`${outputDir}/download`);
  expect(readFileSync(`${outputDir}/download`)).toEqual(commandBytes(`${outputDir}/command`, []));
});

test("after a crash the text is kept and the page goes on", async ({ page }) => {
  await inWorker(page, () => {
    TextDecoder.prototype.decode = () => {
      throw new WebAssembly.RuntimeError("staged trap");
    };
  });
  await enter(page, MIPS);
  await expect(page.locator("#problems")).toContainText("the compiler crashed");
  await expect(editor(page)).toContainText("sqrt");
  await box(page, "Defines").fill("LEVEL=2");
  await expect(page.locator("#status")).toContainText("Compiled in");
});

test("a compilation that never ends is stopped", async ({ page }) => {
  await page.clock.install();
  await hang(page);
  await box(page, "Defines").fill("A");
  await page.clock.fastForward("01:00");
  await expect(page.locator("#problems")).toContainText("was stopped after 10 seconds");
  await box(page, "Defines").fill("B");
  await expect(page.locator("#status")).toContainText("Compiled in");
});

test("an edit does not wait out a compilation that never ends", async ({ page }) => {
  await stopTime(page);
  await hang(page);
  await box(page, "Defines").fill("A");
  await box(page, "Defines").fill("B");
  await page.clock.runFor("02");
  await compiled(page);
  await expect(page.locator("#status")).toContainText("Compiled in");
});

test("a huge listing is cut, and says so", async ({ page }) => {
  await stopTime(page);
  await enter(
    page,
    `float main(float x : X) : SV_Target {
    [unroll] for (int i = 0; i < 128; i++) [unroll] for (int j = 0; j < 60; j++) x = sin(x) * x + j;
    return x; }`,
  );
  await page.clock.resume();
  await page.getByRole("textbox", { name: "SPIR-V" }).press("ControlOrMeta+End");
  await expect(page.locator("#spirv")).toContainText("more lines are not shown");
});
