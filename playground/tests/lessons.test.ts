// The lessons, and what a newcomer sees first.

import { expect } from "@playwright/test";
import { compiled, lit, PAGE, point, tab, test } from "./page";

test("each lesson compiles cleanly, and opens on code and a picture", async ({ page }) => {
  const lessons = await page.locator("nav .lesson").all();
  expect(lessons).toHaveLength(8);
  for (const lesson of lessons.slice(0, -1)) {
    await lesson.click();
    await expect(lesson).toHaveAttribute("aria-current", "true");
    await compiled(page);
    await expect(page.locator("#problems")).toBeEmpty();
    await expect(page.locator("#inspector figure").first()).toBeVisible();
    for (const pane of ["spirv", "dxil", "amdgpu"]) await expect(lit(page, pane).first()).toBeAttached();
  }
});

test("the bindless lesson's mark reaches DXIL, and goes when it is taken away", async ({ page }) => {
  await tab(page, "Bindless").click();
  await expect(lit(page, "dxil").first()).toContainText("nonUniformIndex true");
  await point(page, "NonUniformResourceIndex");
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
  }
  await page.keyboard.press("Delete");
  await expect(lit(page, "dxil").first()).toContainText("nonUniformIndex false");
});

test("the lesson on rays compiles for the two targets that trace them", async ({ page }) => {
  await tab(page, "Ray queries").click();
  await expect(lit(page, "spirv")).toContainText(["OpRayQueryInitializeKHR"]);
  await expect(lit(page, "dxil")).toContainText(["rayQuery_TraceRayInline"]);
  await expect(page.locator("#problems li")).toHaveText([/^limit AMDGPU/]);
});

test("the first screen says what to try, until that is closed", async ({ page }) => {
  await expect(page.getByText("Try it:")).toBeInViewport();
  await page.getByRole("button", { name: "Close this tip" }).click();
  await page.reload();
  await compiled(page);
  await expect(page.getByText("Try it:")).toBeHidden();
});

test("the theme is remembered", async ({ page, context }) => {
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(255, 255, 255)");
  await page.getByRole("button", { name: "Switch between light and dark" }).click();
  const later = await context.newPage();
  await later.goto(PAGE.href);
  await expect(later.locator("body")).toHaveCSS("background-color", "rgb(20, 23, 28)");
});

test("nothing sticks out of a phone's screen", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await tab(page, "cbuffer packing").click();
  await expect(page.locator(".bytes").first()).toBeVisible();
  for (const part of ["html", "#bench", "#inspector"]) {
    expect(await page.locator(part).evaluate((it) => it.scrollWidth - it.clientWidth), part).toBe(0);
  }
});
