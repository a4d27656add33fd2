// Hover and completion.

import { expect } from "@playwright/test";
import { box, editor, enter, point, test } from "./page";

const SHADER = `// Größe 🙂
cbuffer Frame { float weights[2]; float fade; };
Texture2D<float4> albedo;
float4 main() : SV_Target { return saturate(fade); }`;

test("hover gives a name's type and its place on each target", async ({ page }) => {
  await enter(page, SHADER);
  await point(page, "ade)");
  await expect(page.locator(".hover > *")).toHaveText([
    /^float fade$/,
    /^DXIL: offset 20/,
    /^SPIR-V: offset 32/,
  ]);
  await page.getByRole("heading", { level: 1 }).hover();
  await expect(page.locator(".hover")).toBeHidden();
});

test("F1 gives the hover at the caret", async ({ page }) => {
  await enter(page, SHADER);
  for (const _ of "ate(fade); }") await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("F1");
  await expect(page.locator(".hover pre")).toContainText("saturate(");
  await page.keyboard.press("Escape");
  await expect(page.locator(".hover")).toBeHidden();
});

test("completion offers a texture's members, and follows Defines", async ({ page }) => {
  await box(page, "Defines").fill("FOG");
  await enter(page, `${SHADER}\n#ifdef FOG\nfloat density;\n#endif\nvoid unfinished() { `);
  await page.keyboard.type("albedo.SampleL");
  await expect(page.getByRole("option").first()).toContainText("SampleLevel(SamplerState");
  await page.getByRole("option").first().click();
  await page.keyboard.type("(densi");
  await expect(page.getByRole("option").first()).toHaveText("densityfloat density");
  await expect(editor(page)).toContainText("albedo.SampleLevel(densi");
});

test("a name that is being made up is completed only on request", async ({ page }) => {
  await enter(page, "struct ");
  await page.clock.install();
  await page.keyboard.type("Ray");
  await page.clock.runFor("02");
  expect(page.workers(), "nothing was asked").toHaveLength(1);
  await page.keyboard.press("Control+Space");
  await expect(page.getByRole("option").first()).toContainText("Ray");
});
