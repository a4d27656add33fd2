// What there is to say about the focus: its texture accesses, its resources and its types.

import element from "crelt";
import { describeAccess } from "./access";
import type { Binding, Explanation } from "./answer";
import { drawBuffer } from "./buffer";
import { byId } from "./dom";
import { accessesOf, bindingsOf, codeRanges, type Focus, holds, membersOf } from "./focus";
import { prose } from "./prose";
import { table } from "./table";

/** The most of each kind of thing to show. */
const MAX_ITEMS = 24;

const HINT = "Point at the source or at a listing, or move the caret, to see what belongs together.";
const NO_EXPLANATION = "Pictures and types show here once the shader compiles.";
const NO_CODE =
  "No instruction comes from this: it is worked out when compiling, shared with an earlier line, or not used.";

export function inspect(explanation: Explanation | undefined, source: string, focus: Focus | null) {
  const inspector = byId("inspector");
  const parts = explanation && focus ? partsOf(explanation, source, focus) : [];
  const hint = element("p", { class: "hint" }, explanation ? HINT : NO_EXPLANATION);
  inspector.replaceChildren(...(parts.length ? parts : [hint]));
  inspector.scrollTop = 0;
  // Unlike `scrollIntoView`, this leaves the page itself where it is.
  const member = inspector.querySelector("article:first-of-type .pointed")?.getBoundingClientRect();
  if (member) inspector.scrollTop = member.bottom + member.height - inspector.getBoundingClientRect().bottom;
}

function partsOf(explanation: Explanation, source: string, focus: Focus) {
  const types = explanation.expressions.flatMap(({ range, type }): [string, string][] =>
    range && holds(focus, range) ? [[source.slice(...range), type]] : [],
  );
  const typeRows = [...new Map(types)]
    .slice(-MAX_ITEMS)
    .map((cells) => cells.map((cell) => element("code", cell)));
  const accesses = accessesOf(explanation, focus);
  const remarks = new Set(
    explanation.remarks.filter(({ range }) => holds(focus, range)).map((it) => it.message),
  );
  const hasCode = codeRanges(explanation).some((range) => holds(focus, range));
  if (types.length && !hasCode && !accesses.length && !remarks.size) remarks.add(NO_CODE);
  return [
    ...accesses.slice(0, MAX_ITEMS).map(describeAccess),
    ...[...remarks].slice(0, MAX_ITEMS).map((remark) => element("p", { class: "remark" }, prose(remark))),
    ...bindingsOf(explanation, focus)
      .slice(0, MAX_ITEMS)
      .map((binding) => describeBinding(binding, focus)),
    ...(typeRows.length ? [element("article", element("h2", "Types"), table(typeRows))] : []),
  ];
}

function describeBinding(binding: Binding, focus: Focus) {
  return element(
    "article",
    element("h2", "Resource"),
    element("p", prose(binding.origin)),
    drawBuffer(binding.placements, membersOf(binding, focus)),
    table(binding.placements.map(({ target, binding }) => [target, prose(binding)])),
  );
}
