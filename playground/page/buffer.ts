// A picture of a buffer's bytes in rows of 16, once for each layout that the targets give it.

import element from "crelt";
import type { Field, Placement } from "./answer";
import { prose } from "./prose";

const ROW_BYTES = 16;
/** The most members whose offsets are spelled out above the picture. */
const MAX_SPELLED = 3;
/** The hue of the first member, and the step to the next, in degrees. */
const [FIRST_HUE, HUE_STEP] = [210, 67];

const rowOf = (offset: number) => Math.floor(offset / ROW_BYTES);

/** The targets that agree on every offset. */
interface Layout extends Pick<Placement, "fields" | "omitted"> {
  targets: string;
}

/** `members` are those to mark, as `Mention.member` spells them. A resource without members has no picture. */
export function drawBuffer(placements: Placement[], members: string[]) {
  const groups = Map.groupBy(placements, ({ fields, omitted }) => JSON.stringify([fields, omitted]));
  const layouts = [...groups.values()].flatMap((group): Layout[] =>
    group[0]?.fields.length ? [{ ...group[0], targets: group.map(({ target }) => target).join(", ") }] : [],
  );
  if (!layouts.length) return null;
  const isPointed = (field: Field) => members.some((member) => isPartOf(member, field));
  const offsets = members.slice(0, MAX_SPELLED).map((member) => offsetsOf(member, layouts));
  const pictures = layouts.map((it) => element("div", element("h3", it.targets), drawLayout(it, isPointed)));
  const caption = element(
    "figcaption",
    (offsets.length ? offsets : [comparison(layouts)]).map((text) => element("p", prose(text))),
  );
  return element("figure", { class: "layouts" }, caption, pictures);
}

/** Whether a field is `member` or lies inside it. `[]` in `member` stands for any element. */
function isPartOf(member: string, [name]: Field) {
  const steps = (path: string) => path.split(/\.|(?=\[)/);
  const own = steps(name);
  return steps(member).every(
    (step, index) => step === own[index] || (step === "[]" && own[index]?.startsWith("[")),
  );
}

/** A sentence on where `member` starts in each layout. */
function offsetsOf(member: string, layouts: Layout[]) {
  const places = layouts.flatMap(({ targets, fields }) => {
    const start = fields.find((field) => isPartOf(member, field))?.[2];
    return start === undefined ? [] : [{ start, targets }];
  });
  const isAgreed = places.length === layouts.length && new Set(places.map(({ start }) => start)).size === 1;
  const text = isAgreed
    ? places[0]?.start
    : places.map(({ start, targets }) => `${start} for ${targets}`).join("; at ");
  return places.length ? `\`${member.replaceAll("[]", "[0]")}\` starts at byte ${text}.` : "";
}

/** A sentence on whether the layouts differ, and where they first do. */
function comparison(layouts: Layout[]) {
  const [first, ...others] = layouts;
  if (!others.length) return "These targets agree on every offset.";
  const differs = (field: Field, index: number) =>
    others.some(({ fields }) => String(fields[index]) !== String(field));
  const [name, , start] = first?.fields.find(differs) ?? [];
  const isFirstOfMember = first?.fields.find((field) => field[0] === name)?.[2] === start;
  if (name && isFirstOfMember) return `The targets differ: ${offsetsOf(name, layouts)}`;
  return name ? `The targets differ, first inside \`${name}\`.` : "The targets differ.";
}

function drawLayout({ fields, omitted }: Layout, isPointed: (field: Field) => boolean) {
  const runs = omitted.flatMap(cutIntoRows);
  const rows = [...new Set([...fields, ...runs].map(([, , start]) => rowOf(start)))].sort((a, b) => a - b);
  // `null` stands for rows that are left out.
  const lines = rows.flatMap((row, index) => (row - (rows[index - 1] ?? -1) > 1 ? [null, row] : [row]));
  const lineOf = new Map(lines.map((row, index) => [row, index + 1]));
  const backdrop = lines.map((row, index) => [
    element("small", { style: `grid-area: ${index + 1} / 1` }, row === null ? "⋮" : String(row * ROW_BYTES)),
    row === null ? null : element("s", { style: `grid-area: ${index + 1} / 2 / auto / -1` }),
  ]);
  const area = ([, , start, end]: Field) =>
    `grid-area: ${lineOf.get(rowOf(start))} / ${(start % ROW_BYTES) + 2} / auto / span ${end - start}`;
  const hues = new Map(
    [...new Set(fields.map(([name]) => name))].map((name, index) => [name, FIRST_HUE + index * HUE_STEP]),
  );
  const cells = fields.map((field) => {
    const [name, detail, start, end] = field;
    const attributes = {
      class: isPointed(field) ? "field pointed" : "field",
      style: `${area(field)}; --hue: ${hues.get(name)}`,
      title: `${name}: bytes ${start} to ${end - 1}`,
    };
    // The offset of the others is that of their row.
    const offset = start % ROW_BYTES ? element("small", `at ${start}`) : null;
    return element("div", attributes, element("code", name), " ", detail && element("small", detail), offset);
  });
  const runCells = runs.map((run) =>
    element("div", { class: "omitted", style: area(run) }, element("code", run[0])),
  );
  return element("div", { class: "bytes" }, backdrop, cells, runCells);
}

/** The parts of a run of omitted elements to draw: its first two rows and its last, the widest with its name. */
function cutIntoRows([name, , start, end]: Field) {
  const [first, last] = [rowOf(start), rowOf(end - 1)];
  const rows = [
    first,
    ...(start % ROW_BYTES ? [Math.min(first + 1, last)] : []),
    ...(end % ROW_BYTES ? [last] : []),
  ];
  const parts = [...new Set(rows)].map(
    (row) => [Math.max(start, row * ROW_BYTES), Math.min(end, (row + 1) * ROW_BYTES)] as const,
  );
  const widths = parts.map(([from, to]) => to - from);
  const widest = widths.indexOf(Math.max(...widths));
  return parts.map(([from, to], index): Field => [index === widest ? name : "…", "", from, to]);
}
