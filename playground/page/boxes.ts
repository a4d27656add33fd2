// The Flags and Defines boxes, and their help.

import element from "crelt";
import type { BoxName } from "./answer";
import type { Compiler } from "./compiler";
import { byId } from "./dom";

export const BOXES: Record<BoxName, HTMLTextAreaElement> = { flags: byId("flags"), defines: byId("defines") };

export function setUpBoxes(compiler: Compiler, onEdit: () => void) {
  for (const box of Object.values(BOXES)) box.oninput = onEdit;
  byId("flags-help").ontoggle = () => listFlags(compiler, byId("flag-list"));
}

/** Marks these boxes as holding a mistake, and no others. */
export function markBoxes(faulty: (BoxName | null)[]) {
  for (const [name, box] of Object.entries(BOXES)) box.ariaInvalid = String(faulty.includes(name as BoxName));
}

async function listFlags(compiler: Compiler, table: HTMLElement) {
  const reply = table.hasChildNodes() ? undefined : await compiler.ask({ kind: "flags" });
  if (!reply || "breakdown" in reply) return;
  const row = ([spelling, meaning]: [string, string]) =>
    element("tr", element("td", element("code", spelling)), element("td", meaning));
  table.replaceChildren(
    ...reply.answer.flatMap(([heading, flags]) => [
      element("tr", element("th", { colspan: 2 }, heading)),
      ...flags.map(row),
    ]),
  );
}
