// Links: new ones, old ones and broken ones.

import { expect, type Page } from "@playwright/test";
import { box, compiled, editor, enter, enterMips, MIPS, PAGE, tab, test } from "./page";

/** Copied from the page of commit 5bd85d5, with what it showed. A lesson is known by a word of its source. */
const OLD_LINKS = [
  { link: "#lesson=slices", source: "cascades.mips[1]", flags: "-T ps_6_0", lesson: "An array's slice" },
  {
    link: "#lesson=buffers&flags=-T+ps_6_2+-fvk-use-dx-layout",
    source: "lights[index].radius",
    flags: "-T ps_6_2 -fvk-use-dx-layout",
    lesson: "StructuredBuffer",
  },
  {
    link: "#lesson=sample&defines=TINT%3D%22float4%281%2C+0%2C+0%2C+1%29%22+ON&source=PTAEHECcDeH2FNSF4NwQnugGSgIwAYcFIAoAMwBsB7AQwBcAWUAW0oEsA7ACgEpQAuUAZQBqAfQAqlSAHN41UAG9QkGQFdIrUKICSAOVGgA1KADy2gNygAvkA",
    source: "// Größe 🙂 & 100%float4 main() : SV_Target { return TINT + ON; }",
    flags: "-T ps_6_0",
    defines: 'TINT="float4(1, 0, 0, 1)" ON',
    lesson: "names one texel",
  },
  {
    link: "#flags=-T+cs_6_6+-E+run+-spirv&source=EodQQgrgZlCmBOAeCBLAdgFwHwAIBGA3AFADaaEAthgBbywCGAJgM4AUAjADQ5c8CUAXRwA3APYpGOeBDSs%2BOAN74SABiEBeHAHYCOAL5A",
    source: "RWBuffer<uint> b;[numthreads(1, 1, 1)] void run() { b[0] = 7; }",
    flags: "-T cs_6_6 -E run -spirv",
    lesson: /^$/,
  },
];

async function copyLink(page: Page) {
  await page.getByRole("button", { name: "Copy link" }).click();
  return page.url();
}

test("the links of commit 5bd85d5 open as they did", async ({ page }) => {
  for (const { link, source, flags, defines = "", lesson } of OLD_LINKS) {
    await page.goto(PAGE + link);
    await expect(editor(page)).toContainText(source);
    await expect(box(page, "Flags")).toHaveValue(flags);
    await expect(box(page, "Defines")).toHaveValue(defines);
    await expect(page.locator("#lesson")).toContainText(lesson);
    await compiled(page);
    await expect(page.locator("#status")).toContainText("Compiled in");
    await expect(page.locator("#notice")).toBeEmpty();
  }
});

test("a shared link brings the source, flags and defines to another browser", async ({ page, browser }) => {
  await box(page, "Flags").fill("-T ps_6_6 -ftime-report");
  await enterMips(page);
  const other = await browser.newPage();
  await other.goto(await copyLink(page));
  await other.reload();
  await expect(editor(other).locator(".cm-line")).toHaveText(MIPS.split("\n"));
  await expect(box(other, "Flags")).toHaveValue("-T ps_6_6 -ftime-report");
  await expect(box(other, "Defines")).toHaveValue("LEVEL=2");
  await expect(other.locator("#status")).toContainText("Compiled in");
  await other.close();
});

test("a link and the edits to it replace no lesson's edits", async ({ page, context }) => {
  await tab(page, "Load or Sample").click();
  await enter(page, "// mine");
  await page.goto(`${PAGE}${OLD_LINKS[2]?.link}`);
  await expect(tab(page, "Link")).toHaveAttribute("aria-current", "true");
  await enter(page, "// theirs, changed");
  const later = await context.newPage();
  await later.goto(`${PAGE}#lesson=sample`);
  await expect(editor(later)).toHaveText("// mine");
  await tab(later, "Link").click();
  await expect(editor(later)).toHaveText("// theirs, changed");
});

test("a link that is cut anywhere says so", async ({ page }) => {
  await box(page, "Flags").fill("-T ps_6_6");
  await enterMips(page);
  const link = await copyLink(page);
  const ends = ["ngth", "&lesson", "ips", "&flags", "_6_6", "&defines", "&source", "rce="].map((text) =>
    link.indexOf(text, PAGE.href.length),
  );
  const cuts = [...ends, link.indexOf("source=") + "source=".length, -20, -1].map((end) =>
    link.slice(0, end),
  );
  for (const cut of [...cuts, `${PAGE}${OLD_LINKS[3]?.link}`.slice(0, -9), `${PAGE}#flags=-T+cs_6`]) {
    await page.goto(link);
    await expect(page.locator("#notice")).toBeEmpty();
    await page.goto(cut);
    await expect(page.getByRole("alert"), cut).toContainText("cut short");
  }
});
