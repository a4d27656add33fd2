// Mistakes in the source and in the boxes.

import { expect, type Page } from "@playwright/test";
import { box, compiled, enter, MIPS, test } from "./page";

const problems = (page: Page) => page.locator("#problems");
const download = (page: Page, extension: string) =>
  page.getByRole("button", { name: `Download .${extension}` });

test("an error is underlined in place", async ({ page }) => {
  await enter(page, MIPS.replace("mips", "mipz").replace("LEVEL", "2"));
  await expect(page.locator(".cm-lintRange-error")).toHaveText("mipz");
  await expect(problems(page).locator(".error")).toHaveText(/^error line 3 .* has no member mipz/);
  await expect(download(page, "spv")).toBeDisabled();
});

test("an error of one target names it at its line, and the other's code stays", async ({ page }) => {
  const rows = [
    { failing: "SPIR-V", condition: "ifdef", lost: "spv", kept: "dxil", pane: "#dxil", code: "storeOutput" },
    { failing: "DXIL", condition: "ifndef", lost: "dxil", kept: "spv", pane: "#spirv", code: "OpEntryPoint" },
  ];
  for (const { failing, condition, lost, kept, pane, code } of rows) {
    await enter(
      page,
      `float main() : SV_Target {\n#${condition} __spirv__\nreturn oops;\n#endif\nreturn 1; }`,
    );
    await expect(problems(page).locator(".error")).toHaveText(new RegExp(`^error ${failing}.* line 3 oops`));
    await expect(page.locator(".cm-lintRange-error")).toHaveText("oops");
    await expect(page.locator("#status")).toContainText(`Fails for ${failing}`);
    await expect(download(page, lost)).toBeDisabled();
    await expect(download(page, kept)).toBeEnabled();
    await expect(page.locator(pane)).toContainText(code);
  }
});

test("a mistake in a box is said to be that box's", async ({ page }) => {
  await enter(page, "float main() : SV_Target { return A; }");
  const rows = [
    ["-T ps_6_0 -frobnicate", "A", "Flags", /unknown flag -frobnicate$/],
    ["", "A", "Flags", /no target profile/],
    ["-T ps_6_0 -E", "A", "Flags", /must be followed by <name>/],
    ["-T ps_6_0 -E other", "A", "Flags", /other is not defined/],
    ["-T ps_6_0 A=1", "", "Flags", /a macro goes in Defines/],
    ["-T ps_6_0 -P", "A", "Flags", /the panes show every stage/],
    ["-T ps_6_0 'x", "A", "Flags", /a quote is not closed/],
    ["-T ps_6_0", "'A", "Defines", /a quote is not closed/],
    ["-T ps_6_0", "-DA=1", "Defines", /with no -D/],
    ["-T ps_6_0", "#define A 1", "Defines", /NAME=value/],
    ["-T ps_6_0", "A = 1", "Defines", /with no spaces/],
    ["-T ps_6_0", "A=1,B=2", "Defines", /only spaces between macros/],
    ["-T ps_6_0", "A 2B=1", "Defines", /2B=1 does not start with a macro's name/],
  ] as const;
  for (const [flags, defines, faulty, message] of rows) {
    await box(page, "Flags").fill(flags);
    await box(page, "Defines").fill(defines);
    await compiled(page);
    await expect(problems(page).locator(".error")).toHaveText(message);
    await expect(page.locator("[aria-invalid=true]")).toHaveAccessibleName(faulty);
    await problems(page).getByRole("button", { name: faulty }).click();
    await expect(box(page, faulty)).toBeFocused();
  }
  await box(page, "Defines").fill("A=oops");
  await expect(problems(page).locator(".note")).toHaveText("note Defines in the macro A");
});

test("the boxes have help, and grow with their text", async ({ page }) => {
  await page.getByRole("button", { name: "List the command line's options" }).click();
  await expect(page.getByRole("row", { name: "-HV <year> HLSL version" })).toBeVisible();
  await expect(page.locator("#flag-list th")).toHaveCount(5);
  await expect(page.locator("#flag-list tr:has(th) + tr:has(td)")).toHaveCount(5);
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Explain how to write macros" }).click();
  await expect(page.getByText("A value with spaces goes in quotes")).toBeVisible();
  await page.keyboard.press("Escape");
  await box(page, "Flags").fill(`-T ps_6_0${" -fvk-b-shift 1 0".repeat(10)}`);
  expect(await box(page, "Flags").evaluate((it) => it.scrollHeight - it.clientHeight)).toBe(0);
});

test("markup in the source stays text", async ({ page }) => {
  const markup = "<img src=x>";
  await enter(page, `#error ${markup}`);
  await expect(page.locator("#problems")).toContainText(markup);
  await enter(page, `Texture1D t; float4 main() : SV_Target { return t[1 /*${markup}*/ + 1]; }`);
  await expect(page.locator("#inspector figure table")).toContainText(markup);
  await expect(page.locator("img[src]")).toHaveCount(0);
});
