// A picture of a texture access. Levels or samples run to the right, and slices or depth stack up behind.
//
// A shader does not say how large its texture is, so the picture takes a size that holds the constant operands.

import type { Access, Axis, Operand } from "./answer";

/** Each face of a cube, and its place in the unfolded cross. */
export const FACES = [
  { name: "+x", column: 2, row: 1 },
  { name: "−x", column: 0, row: 1 },
  { name: "+y", column: 1, row: 0 },
  { name: "−y", column: 1, row: 2 },
  { name: "+z", column: 1, row: 1 },
  { name: "−z", column: 3, row: 1 },
];

/** How many levels or layers are drawn. */
const SHOWN = 4;
/** How many levels Direct3D's largest texture has. */
export const MAX_LEVELS = 15;
const [SIDE, STEP, GAP, LEFT, TOP] = [112, 10, 14, 30, 18];

interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

function svg(tag: string, attributes: object, ...children: (Node | string)[]) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/** The indices to draw of `count`: the first few, or those around `chosen`. */
function around(chosen: number | null | undefined, count = Number.POSITIVE_INFINITY) {
  const first = Math.max(0, Math.min(Math.floor(chosen ?? 0) - 2, count - SHOWN));
  return Array.from({ length: Math.min(SHOWN, count) }, (_, index) => first + index);
}

export function drawTexture({ kind, isNormalised, footprint, operands }: Access) {
  const on = (axis: Axis) => operands.find((operand) => operand.axis === axis);
  const [x, y, z, face, level] = [on("x"), on("y"), on("z"), on("face"), on("level")];
  const [across, behind] = [level ?? on("sample"), on("slice") ?? z];

  const isPastLevels = (level?.value ?? 0) > MAX_LEVELS - 1;
  const columns = across ? around(isPastLevels ? 0 : across.value, level ? MAX_LEVELS : undefined) : [0];
  const furthest = isNormalised ? 0 : Math.max(0, ...[x, y, z].map((operand) => operand?.value ?? 0));
  const halvings = Math.max(0, columns.indexOf(Math.floor(level?.value ?? -1)));
  const texels = Math.max(8, 2 ** (Math.ceil(Math.log2(furthest + 1)) + halvings));
  const depth = behind ? (SHOWN - 1) * STEP : 0;
  const floor = TOP + depth + (y ? SIDE : SIDE / 4);
  /** Which of `count` texels an operand picks, if that is known. */
  const pick = (operand: Operand | undefined, count: number) => {
    if (!operand || operand.value === null) return operand ? null : 0;
    return isNormalised ? Math.floor(operand.value * count) - Number(operand.value === 1) : operand.value;
  };

  /** A grid of texels. If it may be the one accessed, the known column and row are marked. */
  function grid(box: Box, count: number, isChosen: boolean) {
    const [cell, rows] = [box.width / count, y ? count : 1];
    const lines = Array.from({ length: cell >= 4 ? count - 1 : 0 }, (_, index) => (index + 1) * cell);
    const path = lines.map(
      (at) => `M${box.x + at} ${box.y}v${box.height}${y ? `M${box.x} ${box.y + at}h${box.width}` : ""}`,
    );
    const group = svg(
      "g",
      { class: isChosen ? "plane chosen" : "plane" },
      svg("rect", box),
      svg("path", { d: path.join("") }),
    );
    if (isChosen && footprint === "Square")
      group.append(...gathered(box, count, x?.value ?? null, y?.value ?? null));
    if (footprint !== "Point") return group;
    const [column, row] = [pick(x, count), pick(y, count)];
    const isInside = (index: number | null) => index === null || (index >= 0 && index < count);
    if (!isChosen || !isInside(column) || !isInside(row) || (column === null && (row === null || !y)))
      return group;
    const mark = {
      ...box,
      ...(column !== null && { x: box.x + column * cell, width: Math.max(cell, 3) }),
      ...(row !== null && { y: box.y + row * cell, height: Math.max(box.height / rows, 3) }),
    };
    group.append(svg("rect", { ...mark, class: column === null || row === null ? "stripe" : "texel" }));
    if (isNormalised && column !== null && row !== null) {
      const [cx, cy] = [box.x + (x?.value ?? 0) * box.width, box.y + (y?.value ?? 0.5) * box.height];
      group.append(svg("circle", { cx, cy, r: 3 }));
    }
    return group;
  }

  /** One layer of one level: a grid, or a cube's six. */
  function plane(box: Box, count: number, isChosen: boolean) {
    if (!face) return [grid(box, count, isChosen)];
    const side = box.height / 3;
    return FACES.flatMap(({ name, column, row }, index) => {
      const square = { x: box.x + column * side, y: box.y + row * side, width: side, height: side };
      const label = svg(
        "text",
        { x: square.x + 3, y: square.y + 11, class: "face" },
        side > 30 && (isChosen || !behind) ? name : "",
      );
      return [grid(square, count, isChosen && (face.value ?? index) === index), label];
    });
  }

  const parts: Node[] = [];
  let left = LEFT;
  for (const [index, column] of columns.entries()) {
    const scale = level ? 2 ** -index : 1;
    const side = (across && !level ? SIDE * 0.7 : SIDE) * scale;
    const [count, width, height] = [texels * scale, face ? (side * 4) / 3 : side, y ? side : SIDE / 8];
    // A fractional level blends two.
    const isColumnChosen = Math.abs((across?.value ?? column) - column) < 1;
    const chosen = z ? pick(z, count) : behind && behind.value !== null ? Math.round(behind.value) : null;
    const layers = behind ? around(chosen, z && count) : [0];
    const planes = layers.map((layer, place) => ({ layer, shift: place * STEP })).reverse();
    // The chosen layer is drawn last, so that those in front of it do not hide it.
    if (isColumnChosen) planes.sort((a, b) => Number(a.layer === chosen) - Number(b.layer === chosen));
    for (const { layer, shift } of planes) {
      const box = { x: left + shift, y: floor - height - shift, width, height };
      parts.push(...plane(box, count, isColumnChosen && (chosen ?? layer) === layer));
      const number = { x: box.x + width + 3, y: box.y + height + 1, class: "small slice" };
      if (behind && (across?.value === null ? index === 0 : isColumnChosen))
        parts.push(svg("text", number, String(layer)));
    }
    if (index === 0) {
      const top = floor - height;
      if (face) parts.push(arrow(face, [left, floor + 7], [left + width, floor + 7], [left, floor + 22]));
      else parts.push(arrow(x, [left, floor + 7], [left + width, floor + 7], [left, floor + 22]));
      if (!face) parts.push(arrow(y, [left - 7, top], [left - 7, floor], [left - 14, floor], -90));
      parts.push(
        arrow(
          behind,
          [left - 5, top - 5],
          [left - 5 + depth, top - 5 - depth],
          [left + depth, top - 7 - depth],
        ),
      );
    }
    const tick = {
      x: left,
      y: floor + 40,
      class: across?.value !== null && isColumnChosen ? "tick level" : "tick",
    };
    if (across) parts.push(svg("text", tick, `${across.axis} ${column}`));
    left += Math.max(width + (layers.length - 1) * STEP, 36) + GAP;
  }
  parts.push(arrow(across, [LEFT, floor + 47], [left - GAP, floor + 47], [LEFT, floor + 62]));
  const [width, height] = [Math.max(left, 200), floor + (across ? 68 : 28)];
  const label = `A ${kind}, with the place that is accessed`;
  return svg("svg", { width, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label }, ...parts);
}

/** The four texels around a location in a square grid. One that is not known is put in the middle, as an example. */
function gathered(box: Box, count: number, u: number | null, v: number | null) {
  const [cell, across, down] = [box.width / count, u ?? 0.5, v ?? 0.5];
  if ([across, down].some((part) => part < 0 || part > 1)) return [];
  const nearest = (part: number) => [0, 1].map((step) => Math.floor(part * count - 0.5) + step);
  const kind = u === null || v === null ? "gathered example" : "gathered";
  const texels = nearest(down).flatMap((row) =>
    nearest(across).map((column) =>
      svg("rect", {
        x: box.x + column * cell,
        y: box.y + row * cell,
        width: cell,
        height: cell,
        class: kind,
      }),
    ),
  );
  return [
    ...texels,
    svg("circle", {
      cx: box.x + across * box.width,
      cy: box.y + down * box.height,
      r: Math.min(3, cell / 3),
    }),
  ];
}

type Point = [x: number, y: number];

/** An axis, labelled with the operand that selects along it. */
function arrow(operand: Operand | undefined, from: Point, to: Point, label: Point, angle = 0) {
  if (!operand) return svg("g", {});
  const room = operand.axis === "level" ? 40 : 16;
  const text = operand.text.length > room ? `${operand.text.slice(0, room - 1)}…` : operand.text;
  const heading = (Math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI;
  return svg(
    "g",
    { class: `axis ${operand.axis}` },
    svg("path", { d: `M${from}L${to}` }),
    svg("path", { d: "M-5 -3L0 0L-5 3", transform: `translate(${to}) rotate(${heading})` }),
    svg("text", { transform: `translate(${label}) rotate(${angle})` }, `${operand.axis} ← ${text}`),
  );
}
