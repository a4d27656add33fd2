// Edits are never lost.

import { type BrowserContext, expect, type Page } from "@playwright/test";
import { box, compiled, editor, enterMips, MIPS, PAGE, stopTime, tab, test } from "./page";

/** Types at the end of the source, and does not wait for anything. */
async function append(page: Page, text: string) {
  await editor(page).press("ControlOrMeta+End");
  await page.keyboard.insertText(text);
}

test("a lesson keeps its edits through other lessons and its own tab", async ({ page }) => {
  await append(page, "// mine");
  await box(page, "Defines").fill("MINE");
  await tab(page, "mips").click();
  await expect(editor(page)).toContainText("// mine");
  await tab(page, "Arrays").click();
  await expect(editor(page)).toContainText("cascades");
  await expect(box(page, "Defines")).toHaveValue("");
  await tab(page, "mips").click();
  await expect(editor(page)).toContainText("// mine");
  await expect(box(page, "Defines")).toHaveValue("MINE");
});

test("undo stays within a lesson", async ({ page }) => {
  await append(page, "// mine");
  await tab(page, "Arrays").click();
  await expect(editor(page)).toContainText("cascades");
  await editor(page).press("ControlOrMeta+z");
  await expect(editor(page)).toContainText("cascades");
  await tab(page, "mips").click();
  await expect(editor(page)).toContainText("// mine");
  for (let presses = 0; presses < 3; presses++) await editor(page).press("ControlOrMeta+z");
  await expect(editor(page)).toHaveText(/^Texture2D<float4> pyramid.*}$/);
});

test("Reset brings the lesson back, and can be undone", async ({ page }) => {
  await expect(page.getByRole("button", { name: "Reset" })).toBeDisabled();
  await append(page, "// mine");
  await box(page, "Flags").fill("-T ps_6_6");
  await page.getByRole("button", { name: "Reset" }).click();
  await expect(editor(page)).not.toContainText("// mine");
  await expect(box(page, "Flags")).toHaveValue("-T ps_6_0");
  await page.getByRole("button", { name: "Undo reset" }).click();
  await expect(editor(page)).toContainText("// mine");
  await expect(box(page, "Flags")).toHaveValue("-T ps_6_6");
  await page.getByRole("button", { name: "Reset" }).click();
  await page.reload();
  await expect(editor(page)).toHaveText(/pyramid.*}$/);
});

test("the last keys survive a reload, Back and a closed window", async ({ page, context }) => {
  await tab(page, "Arrays").click();
  await stopTime(page);
  await append(page, "// one");
  expect(page.url()).toMatch(/#lesson=slices$/);
  await page.reload();
  await expect(editor(page)).toContainText("// one");
  await append(page, " two");
  await page.goBack();
  await expect(editor(page)).toContainText("pyramid");
  await page.goForward();
  await expect(editor(page)).toContainText("// one two");
  await append(page, " three");
  await page.close();
  const later = await context.newPage();
  await later.goto(`${PAGE}#lesson=slices`);
  await expect(editor(later)).toContainText("// one two three");
});

test("two windows on one lesson each keep their own edits", async ({ page, context }) => {
  const other = await context.newPage();
  await other.goto(PAGE.href);
  await append(page, "// first");
  await append(other, "// second");
  await page.reload();
  await expect(editor(page)).toHaveText(/}\/\/ first$/);
});

/** Opens another window on the blank tab. */
async function openBlank(context: BrowserContext) {
  const page = await context.newPage();
  await page.goto(`${PAGE}#new`);
  await compiled(page);
  return page;
}

/** Waits until `text` has reached the storage that `page` sees. */
function stored(page: Page, text: string) {
  return expect.poll(() => page.evaluate(() => JSON.stringify(localStorage))).toContain(text);
}

test("an edit does not replace what a window that is now closed wrote", async ({ context }) => {
  const [first, second] = [await openBlank(context), await openBlank(context)];
  await append(second, "// an hour of work");
  await stored(first, "an hour of work");
  await second.close();
  await append(first, "// one");
  await append(first, " key");
  await expect(first.getByRole("alert")).toContainText("Another window has edited this tab");
  await expect(tab(first, "Your shader (2)")).toHaveAttribute("aria-current", "true");
  await first.close();
  const later = await openBlank(context);
  await expect(editor(later)).toHaveText("// an hour of work");
  await tab(later, "Your shader (2)").click();
  await expect(editor(later)).toHaveText("// one key");
  await expect(later.locator("#notice")).toBeEmpty();
});

test("two windows that type in turn make one copy, which Reset removes", async ({ context }) => {
  const [first, second] = [await openBlank(context), await openBlank(context)];
  for (const turn of [1, 2]) {
    await append(first, `//a${turn}`);
    await stored(second, `a${turn}`);
    await append(second, `//b${turn}`);
    await stored(first, `b${turn}`);
  }
  await second.reload();
  await expect(editor(second)).toHaveText("//b1//b2");
  await expect(tab(second, "Your shader")).toHaveText(["Your shader", "Your shader (2)"]);
  await second.getByRole("button", { name: "Reset" }).click();
  await tab(second, "Your shader").first().click();
  await expect(editor(second)).toHaveText("//a1//a2");
  await expect(tab(second, "Your shader")).toHaveCount(1);
});

test("Reset spares what another window has added", async ({ context }) => {
  const first = await openBlank(context);
  await append(first, "// old");
  const second = await openBlank(context);
  await append(second, " and new");
  await stored(first, "old and new");
  await first.getByRole("button", { name: "Reset" }).click();
  await tab(first, "Your shader").first().click();
  await expect(editor(first)).toHaveText("// old and new");
});

test("one's own shader has a blank tab", async ({ page }) => {
  await tab(page, "Your shader").click();
  await expect(page.locator("#status")).toHaveText("Nothing to compile");
  for (const part of ["#lesson", "#problems", "#dxil .cm-content"])
    await expect(page.locator(part)).toBeEmpty();
  await enterMips(page);
  await page.reload();
  await expect(tab(page, "Your shader")).toHaveAttribute("aria-current", "true");
  await expect(editor(page).locator(".cm-line")).toHaveText(MIPS.split("\n"));
});

test("a browser that stores nothing is named, and the address keeps the edit", async ({ page }) => {
  await page.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await page.reload();
  await append(page, "// mine");
  await expect(page.getByRole("alert")).toContainText("will not store your edits");
  await expect(page).toHaveURL(/source=/);
  await page.reload();
  await expect(editor(page)).toContainText("// mine");
});
