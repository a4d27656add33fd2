// What the inspector shows of buffers and textures.

import { expect, type Page } from "@playwright/test";
import { enter, point, test } from "./page";

const inspector = (page: Page) => page.locator("#inspector");
const layout = (page: Page, target: string) =>
  page.locator(".layouts > div", { has: page.getByRole("heading", { name: target }) });
const withMain = (globals: string, body: string) =>
  `${globals}\nfloat4 main(float2 uv : UV) : SV_Target {\n${body}\n}`;
const TEXTURE = "Texture2D t; SamplerState s;";

test("a cbuffer shows every member, at each target's offset", async ({ page }) => {
  const scene =
    "cbuffer Scene { float4x4 world, view, proj, shadow; float3 eye; float time; float weights[2]; float fade; }";
  await enter(page, withMain(scene, "return time;"));
  await point(page, "Scene");
  await expect(page.locator("figcaption")).toContainText(
    "The targets differ: fade starts at byte 304 for SPIR-V; at 292 for DXIL",
  );
  await expect(page.locator(".pointed")).toHaveCount(0);
  await point(page, "fade");
  for (const [target, offset] of Object.entries({ DXIL: 292, "SPIR-V": 304 })) {
    const fade = layout(page, target).locator(".pointed");
    await expect(fade).toHaveAttribute("title", `fade: bytes ${offset} to ${offset + 3}`);
    await expect(fade).toBeInViewport();
    await expect(layout(page, target).locator(".field")).toHaveCount(21);
  }
});

test("a buffer shows whole names, matrix order, and what it leaves out of a long array", async ({ page }) => {
  const buffer =
    "cbuffer C { float theLongestNameOfAllInThisBuffer; float2x2 c; row_major float2x2 r; float4 bones[99]; }";
  await enter(page, withMain(buffer, "return bones[50];"));
  await point(page, "bones[50]");
  const picture = layout(page, "DXIL");
  await expect(picture.locator(".field")).toHaveText([
    "theLongestNameOfAllInThisBuffer",
    ...["c column 0", "c column 1", "r row 0", "r row 1"],
    ...["bones[0]", "bones[1]", "bones[50]", "bones[98]"],
  ]);
  await expect(picture.locator(".omitted")).toHaveText(["bones[2] to bones[49]", "bones[51] to bones[97]"]);
  await expect(picture.locator(".pointed")).toHaveText("bones[50]");
  expect(
    await picture
      .locator(".field")
      .first()
      .evaluate((it) => it.scrollWidth - it.clientWidth),
  ).toBe(0);
});

test("whatever names a buffer's member has its picture, used or not", async ({ page }) => {
  const globals = `cbuffer Idle { float idle; }
float loose, spare;
struct Light {
    float3 colour;
    float radius;
};
ConstantBuffer<Light> sun;
static float own = 2;`;
  await enter(page, withMain(globals, "return loose * own * sun.colour.x;"));
  const rows = [
    ["idle;", "idle", "the compiled code does not use it"],
    ["spare", "spare", "$Globals is the constant buffer"],
    ["loose *", "loose", "loose starts at byte 0"],
    ["radius", "radius", "radius starts at byte 12"],
    ["colour.x", "colour", "sun is the ConstantBuffer"],
  ] as const;
  for (const [text, member, words] of rows) {
    await point(page, text);
    await expect(page.locator(".pointed code")).toHaveText(member);
    await expect(inspector(page)).toContainText(words);
  }
  await point(page, "own =");
  await expect(inspector(page)).toContainText("own is static, so it is in no buffer");
});

test("a fetch that was merged or is unused has its picture, and says why it has no code", async ({
  page,
}) => {
  const body = "float4 unused = t[uint2(1, 4)];\nreturn t.mips[1][uint2(3, 2)] * t.Load(int3(3, 2, 1));";
  await enter(page, withMain(TEXTURE, body));
  for (const [text, operands] of [
    ["t[uint2", ["x1", "y4", "levelimplied= 0"]],
    ["t.Load", ["x3", "y2", "level1"]],
  ] as const) {
    await point(page, text);
    await expect(page.locator("figure tr")).toHaveText(operands);
    await expect(page.locator("svg .texel")).toHaveCount(1);
    await expect(inspector(page)).toContainText("No instruction comes from this access");
  }
  await point(page, "t.mips");
  await expect(inspector(page)).not.toContainText("No instruction");
});

test("Gather marks the four texels around its location", async ({ page }) => {
  await enter(page, withMain(TEXTURE, "return t.Gather(s, float2(0.3, 0.75)) + t.GatherBlue(s, uv);"));
  await point(page, "Gather");
  const places = await page.locator("svg .chosen").evaluate((grid) => {
    const [plane, ...texels] = [...grid.querySelectorAll("rect")].map((rect) => rect.getBBox());
    return texels.map(({ x, y, width }) =>
      [(x - (plane?.x ?? 0)) / width, (y - (plane?.y ?? 0)) / width].join(),
    );
  });
  // Of 8 by 8 texels, the location is at (2.4, 6), and their centres are at the halves.
  expect(places).toEqual(["1,5", "2,5", "1,6", "2,6"]);
  await point(page, "GatherBlue");
  await expect(page.locator("svg .gathered.example")).toHaveCount(4);
  await expect(inspector(page)).toContainText("are an example");
});

test("a level out of range is explained", async ({ page }) => {
  await enter(
    page,
    withMain(TEXTURE, "return t.mips[20][uint2(0, 0)] + t.SampleLevel(s, uv, -1) + t.Load(int3(0, 0, 6));"),
  );
  const rows = [
    ["mips", /Level 20 is out of range.*reads zeros/],
    ["SampleLevel", /Level -1 is out of range.*nearest level/],
    ["Load", /Level 6 is out of range unless a side of the texture is at least 64 texels/],
  ] as const;
  for (const [text, words] of rows) {
    await point(page, text);
    await expect(page.locator(".remark")).toHaveText(words);
  }
});
