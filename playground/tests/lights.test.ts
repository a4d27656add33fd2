// Pointing, with the mouse and the keyboard.

import { expect } from "@playwright/test";
import { box, compiled, editor, lit, MIPS, test } from "./page";

test("a typed fetch lights up on each target, and each target lights it", async ({ page }) => {
  await box(page, "Defines").fill("LEVEL=2");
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

test("the lights stay while Tab moves through the panes, and the caret starts on them", async ({ page }) => {
  await editor(page).press("ArrowDown");
  await expect(lit(page, "source")).toContainText(["float4 here"]);
  const dxil = page.getByRole("textbox", { name: "DXIL" });
  for (
    let presses = 0;
    presses < 20 && !(await dxil.evaluate((it) => it === document.activeElement));
    presses++
  ) {
    await page.keyboard.press("Tab");
    await expect(lit(page, "source")).toContainText(["float4 here"]);
  }
  await expect(dxil).toBeFocused();
  await page.keyboard.press("ArrowRight");
  await expect(lit(page, "source")).toHaveText("pyramid.mips[2][pixel]");
});

test("the reflection names its target", async ({ page }) => {
  await expect(page.getByRole("button", { name: "Reflection for DXIL" })).toBeVisible();
  await box(page, "Flags").fill("-T ps_6_0 -spirv");
  await expect(page.getByRole("button", { name: "Reflection for SPIR-V" })).toBeVisible();
});
