// usage: node bundle.js MODULE.wasm PAGE.html
//
// Puts the script, the style and the compiler inside the page, so that it needs no other file.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

/**
 * @param {string} entry
 * @param {Record<string, string>} [define]
 */
function bundle(entry, define = {}) {
  const { outputFiles } = buildSync({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    loader: { ".md": "text" },
    define,
  });
  return outputFiles.map((file) => file.text).join("");
}

/**
 * xz leaves the module over a quarter smaller than gzip does. The page's decoder knows only this checksum.
 * @param {string} path
 */
function xz(path) {
  return execFileSync("xz", ["--stdout", "--check=crc32", "--lzma2=preset=9e,dict=8MiB", path], {
    maxBuffer: Infinity,
  });
}

/**
 * A package without a file for its licence has its notices in the comment that opens its code.
 * @param {string} path
 */
function licence(path) {
  if (existsSync(`${path}/LICENSE`)) return readFileSync(`${path}/LICENSE`, "utf8");
  const { main, name, author, license } = JSON.parse(readFileSync(`${path}/package.json`, "utf8"));
  const [notices] = readFileSync(`${path}/${main}`, "utf8").split("*/");
  return `${name}, by ${author.replace(/ <.*/, "")}. License: ${license}\n${notices?.replace("/*!\n", "")}`;
}

/** The notices that the bundled packages' licences ask for. */
function licences() {
  const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
  const bundled = Object.keys(packages).filter((path) => path && !packages[path].dev);
  return [...new Set(bundled.map(licence))].join("\n");
}

const [module = "", page = ""] = process.argv.slice(2);
const script = bundle("page/main.ts", { WORKER: JSON.stringify(bundle("page/worker.ts")) });
/** @type {Record<string, string>} */
const parts = {
  script,
  hash: createHash("sha256").update(script).digest("base64"),
  style: bundle("page/style/main.css"),
  compiler: xz(module).toString("base64"),
  licences: licences(),
};
const html = readFileSync("page/index.html", "utf8").replace(
  /\/\*(\w+)\*\//g,
  (_, name) => parts[name] ?? "",
);
mkdirSync(dirname(page), { recursive: true });
writeFileSync(page, html);
console.log(`${page}: ${Buffer.byteLength(html)} bytes, ${gzipSync(html).length} compressed`);
