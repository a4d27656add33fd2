// What there is to say about the focus: its texture accesses, its resources and its types.

import element from "crelt";
import type { Access, Binding, Explanation, Field, Operand } from "./answer";
import { accessesOf, bindingsOf, type Focus, holds } from "./focus";
import { prose } from "./prose";
import { drawTexture, FACES } from "./texture";

/** The most of each kind of thing to show. */
const MAX_ITEMS = 24;
const ROW_BYTES = 16;

export function inspect(explanation: Explanation, source: string, focus: Focus): Node[] {
  const types = explanation.expressions.flatMap(({ range, type }): [string, string][] =>
    range && holds(focus, range) ? [[source.slice(...range), type]] : [],
  );
  const typeRows = [...new Map(types)]
    .slice(-MAX_ITEMS)
    .map((cells) => cells.map((cell) => element("code", cell)));
  const calls = explanation.calls.filter(({ range }) => holds(focus, range)).map(({ message }) => message);
  return [
    ...accessesOf(explanation, focus).slice(0, MAX_ITEMS).map(access),
    ...bindingsOf(explanation, focus).slice(0, MAX_ITEMS).map(binding),
    ...(typeRows.length ? [element("article", element("h2", "Types"), table(typeRows))] : []),
    ...[...new Set(calls)].map((call) => element("p", prose(call))),
  ];
}

function table(rows: (Node | string | (Node | string)[])[][]) {
  const row = ([head, ...cells]: (typeof rows)[number]) =>
    element(
      "tr",
      element("th", { scope: "row" }, head),
      cells.map((cell) => element("td", cell)),
    );
  return element("table", rows.map(row));
}

function access(access: Access) {
  const value = ({ axis, text, value }: Operand) => {
    if (value === null) return "at run time";
    if (text === String(value)) return "";
    return `= ${axis === "face" ? FACES[value]?.name : Number(value.toPrecision(7))}`;
  };
  const rows = access.operands.map((operand) => [
    element("span", { class: operand.axis }, operand.axis),
    element(operand.range ? "code" : "i", operand.text),
    value(operand),
  ]);
  const heading = element("h2", access.kind, " ", element("code", access.operation));
  return element("article", heading, element("figure", drawTexture(access), table(rows)));
}

function binding({ origin, placements }: Binding) {
  // Targets that agree on the layout share a picture.
  const layouts = Map.groupBy(
    placements.filter(({ fields }) => fields.length),
    ({ fields }) => String(fields),
  );
  const pictures = [...layouts.values()].map((group) =>
    element(
      "div",
      element("h3", group.map(({ target }) => target).join(", ")),
      bytes(group[0]?.fields ?? []),
    ),
  );
  return element(
    "article",
    element("h2", "Resource"),
    element("p", prose(origin)),
    pictures.length ? element("figure", { class: "layouts" }, pictures) : null,
    table(placements.map(({ target, binding }) => [target, prose(binding)])),
  );
}

/** A buffer's bytes, in rows. */
function bytes(fields: Field[]) {
  const rowOf = (offset: number) => Math.floor(offset / ROW_BYTES);
  const names = [...new Set(fields.map(([name]) => name))];
  const rows = Array.from({ length: rowOf(fields.at(-1)?.[1] ?? 0) + 1 }, (_, row) => [
    element("small", { style: `grid-area: ${row + 1} / 1` }, String(row * ROW_BYTES)),
    element("s", { style: `grid-area: ${row + 1} / 2 / auto / -1` }),
  ]);
  const cells = fields.map(([name, start, end]) => {
    const area = `${rowOf(start) + 1} / ${(start % ROW_BYTES) + 2} / auto / span ${end - start}`;
    const style = `grid-area: ${area}; --hue: ${210 + names.indexOf(name) * 67}`;
    return element("code", { style, title: `${name}: bytes ${start} to ${end - 1}` }, name);
  });
  return element("div", { class: "bytes" }, rows, cells);
}
