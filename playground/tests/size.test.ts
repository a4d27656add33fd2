import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { PAGE } from "./page";

test("the download is under 1.6 MB", () => {
  expect(gzipSync(readFileSync(PAGE)).length).toBeLessThan(1_600_000);
});
