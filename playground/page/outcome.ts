// What a compilation came to, in the terms that the page shows.

import type { Explanation, Finding, Reply } from "./answer";
import type { Breakdown } from "./compiler";
import { pageError } from "./problems";

export interface Outcome {
  status: string;
  findings: Finding[];
  /** Present if any target compiled the shader. */
  explanation?: Explanation;
}

const failure = (...findings: Finding[]): Outcome => ({ status: "Does not compile", findings });

export function outcomeOf(reply: Reply<"explain"> | Breakdown, source: string): Outcome {
  if ("breakdown" in reply) {
    const help = "your text is kept, and the next edit compiles it again";
    return { status: "Stopped", findings: [pageError(`the compiler ${reply.breakdown}`, { help })] };
  }
  const { answer, milliseconds } = reply;
  if ("mistake" in answer) return failure(pageError(answer.mistake, { box: answer.box }));
  if (!source.trim()) return { status: "Nothing to compile", findings: [] };
  const { findings, listings } = answer;
  if (!listings.length) {
    if (findings.some(({ severity }) => severity === "error")) return failure(...findings);
    return failure(pageError("this profile makes no shader to show", { box: "flags" }));
  }
  const refusing = listings.filter((listing) => listing.failure).map(({ target }) => target.split(" ")[0]);
  const status = refusing.length
    ? `Fails for ${refusing.join(", ")}`
    : `Compiled in ${milliseconds.toFixed(1)} ms`;
  return { status, findings, explanation: answer };
}
