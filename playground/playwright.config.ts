import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

const onPath = (process.env.PATH ?? "").split(delimiter).map((directory) => join(directory, "chromium"));

export default defineConfig({
  outputDir: "../target/playground-tests",
  reporter: "list",
  // These only end a test that has failed.
  timeout: 180_000,
  expect: { timeout: 30_000 },
  use: {
    offline: true,
    viewport: { width: 1440, height: 1000 },
    launchOptions: { executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) },
  },
});
