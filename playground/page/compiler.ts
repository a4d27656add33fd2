// The compiler as the page sees it: in a worker, which is replaced if it traps or takes too long.

import { XzReadableStream } from "xz-decompress";
import type { Answers, Reply, Request } from "./answer";

/** How long a request may take. */
const PATIENCE_SECONDS = 10;
/** How long a request may go on once a newer one is waiting. */
const GRACE_SECONDS = 1;

/** Compiles the module, which is in xz and then base64. */
export async function load(packed: string): Promise<WebAssembly.Module> {
  const bytes = await (await fetch(`data:application/x-xz;base64,${packed}`)).blob();
  return WebAssembly.compile(await new Response(new XzReadableStream(bytes.stream())).arrayBuffer());
}

/** Why a request has no answer. */
export interface Breakdown {
  breakdown: string;
}

/** Answers one request at a time. */
export class Compiler {
  private readonly script = URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" }));
  private worker?: Worker;
  private running?: { done: Promise<unknown>; abandon(): void };
  private latest?: Request;

  constructor(private readonly module: Promise<WebAssembly.Module>) {}

  /** Gives nothing if a newer request has been made by the time that this one is answered. */
  async ask<Kind extends keyof Answers>(
    request: Request<Kind>,
  ): Promise<Reply<Kind> | Breakdown | undefined> {
    this.latest = request;
    const module = await this.module.catch(String);
    if (typeof module === "string") return { breakdown: `could not start in this browser (${module})` };
    if (this.running) {
      const timer = setTimeout(this.running.abandon, GRACE_SECONDS * 1000);
      await this.running.done;
      clearTimeout(timer);
    }
    if (this.latest !== request) return undefined;
    const reply = await this.run(module, request);
    return this.latest === request ? reply : undefined;
  }

  private run<Kind extends keyof Answers>(module: WebAssembly.Module, request: Request<Kind>) {
    if (!this.worker) {
      this.worker = new Worker(this.script);
      this.worker.postMessage(module);
    }
    const { promise, resolve } = Promise.withResolvers<Reply<Kind> | Breakdown>();
    const stop = (breakdown: string) => {
      this.worker?.terminate();
      this.worker = undefined;
      resolve({ breakdown });
    };
    const timer = setTimeout(stop, PATIENCE_SECONDS * 1000, `was stopped after ${PATIENCE_SECONDS} seconds`);
    this.worker.onmessage = ({ data }) => resolve(data);
    this.worker.onerror = (event) => {
      event.preventDefault();
      stop(`crashed or ran out of memory (${event.message})`);
    };
    this.worker.postMessage(request);
    const done = promise.finally(() => {
      clearTimeout(timer);
      this.running = undefined;
    });
    this.running = { done, abandon: () => stop("was stopped") };
    return done;
  }
}
