// Runs the compiler. The first message is its module, and each later one a request.

import type { Reply, Request } from "./answer";

interface Exports {
  memory: WebAssembly.Memory;
  buffer(length: number): number;
  respond(): number;
}

/** JSON would escape a lone surrogate, which Rust's strings cannot hold. */
const wellFormed = (_key: string, value: unknown) =>
  typeof value === "string" ? value.toWellFormed() : value;

self.onmessage = ({ data: module }: MessageEvent<WebAssembly.Module>) => {
  const { memory, buffer, respond } = new WebAssembly.Instance(module).exports as unknown as Exports;
  const bytes = (length: number) => {
    // This may grow the memory, so it comes first.
    const start = buffer(length) >>> 0;
    return new Uint8Array(memory.buffer, start, length);
  };
  self.onmessage = ({ data }: MessageEvent<Request>) => {
    const start = performance.now();
    const request = new TextEncoder().encode(JSON.stringify(data, wellFormed));
    bytes(request.length).set(request);
    const answer = JSON.parse(new TextDecoder().decode(bytes(respond())));
    postMessage({ answer, milliseconds: performance.now() - start } satisfies Reply);
  };
};
