// The compiler as the page sees it: in a worker, which is replaced if it traps or takes too long.

import type { Reply, Request } from "./answer";

const PATIENCE_SECONDS = 10;

/** Compiles the module, which is in gzip and then base64. */
export async function load(packed: string): Promise<WebAssembly.Module> {
  const { body } = await fetch(`data:application/gzip;base64,${packed}`);
  const unpacked = new Response(body?.pipeThrough(new DecompressionStream("gzip")));
  return WebAssembly.compile(await unpacked.arrayBuffer());
}

/** Returns a function that asks for a compilation. `show` hears only of the latest request. */
export function compiler(module: Promise<WebAssembly.Module>, show: (reply: Reply) => void) {
  const script = URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" }));
  let worker: Worker | undefined;
  let waiting: Request | undefined;
  let isBusy = false;

  async function run(request: Request): Promise<Reply> {
    if (!worker) {
      const compiled = await module;
      worker = new Worker(script);
      worker.postMessage(compiled);
    }
    const { promise, resolve, reject } = Promise.withResolvers<Reply>();
    const timer = setTimeout(reject, PATIENCE_SECONDS * 1000, `it took over ${PATIENCE_SECONDS} seconds`);
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = (event) => {
      event.preventDefault();
      reject(event.message);
    };
    worker.postMessage(request);
    return promise.finally(() => clearTimeout(timer));
  }

  function stop(reason: unknown): Reply {
    worker?.terminate();
    worker = undefined;
    return { answer: `the compiler stopped: ${reason}`, milliseconds: 0 };
  }

  return async (latest: Request) => {
    waiting = latest;
    while (waiting && !isBusy) {
      const request = waiting;
      [waiting, isBusy] = [undefined, true];
      const reply = await run(request).catch(stop);
      isBusy = false;
      if (!waiting) show(reply);
    }
  };
}
