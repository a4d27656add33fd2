// The stretch of source that is pointed at, and what belongs to it.

import type { EditorState } from "@codemirror/state";
import type { Binding, Explanation, Range } from "./answer";

export interface Focus {
  from: number;
  to: number;
  /** A whole line also holds what starts in it and ends later. */
  isLine?: boolean;
  /** Where in it the mouse or the caret is, if that is in the source. */
  position?: number;
}

export const focusOn = ([from, to]: Range): Focus => ({ from, to });

/** Whether `range` is part of the focus. */
export function holds({ from, to, isLine }: Focus, range: Range | null) {
  return !!range && from <= range[0] && range[0] < to && (!!isLine || range[1] <= to);
}

/** Whether the focus is part of `range`. */
export function isInside({ from, to }: Focus, range: Range | null) {
  return !!range && range[0] <= from && to <= range[1];
}

export const touches = (focus: Focus, range: Range | null) => holds(focus, range) || isInside(focus, range);

export function narrowest(ranges: (Range | null)[]) {
  return ranges.filter((range) => !!range).sort((a, b) => a[1] - a[0] - (b[1] - b[0]))[0];
}

/** The sources of the instructions that are left after the passes. */
export function codeRanges({ listings }: Explanation) {
  return listings.find((listing) => listing.stage === "Optimised")?.lines.map(([, range]) => range) ?? [];
}

/** The innermost expression at `position` that has an instruction or is a texture access, or else the line. */
export function focusAt(explanation: Explanation, state: EditorState, position: number): Focus {
  const line = state.doc.lineAt(position);
  const isHere = (range: Range | null) =>
    range && line.from <= range[0] && range[0] <= position && position < range[1];
  const range = narrowest(
    [...codeRanges(explanation), ...explanation.accesses.map(({ range }) => range)].filter(isHere),
  );
  if (range) return { ...focusOn(range), position };
  return { from: line.from + line.text.search(/\S|$/), to: line.to, isLine: true, position };
}

/** The resources that the focus uses, declares or names. */
export function bindingsOf({ bindings }: Explanation, focus: Focus) {
  const isNamed = ({ range, uses, mentions }: Binding) =>
    touches(focus, range) ||
    uses.some((use) => holds(focus, use)) ||
    mentions.some((it) => holds(focus, it.range));
  return bindings.filter(isNamed);
}

/** The members of a buffer that are pointed at: the one under the mouse or the caret, or else all in the focus. */
export function membersOf({ range, mentions }: Binding, focus: Focus) {
  const { position = -1 } = focus;
  const named = mentions.filter((it) => it.member && holds(focus, it.range));
  const under = named.filter(({ range }) => range && range[0] <= position && position <= range[1]);
  const members = new Set((under.length || holds(focus, range) ? under : named).map(({ member }) => member));
  // `lights[1].colour` also names `lights` and `lights[1]`, on the way.
  const leadsFurther = (member: string) =>
    [...members].some((other) => other.startsWith(`${member}.`) || other.startsWith(`${member}[`));
  return [...members].filter((member) => !leadsFurther(member));
}

export function accessesOf({ accesses }: Explanation, focus: Focus) {
  return accesses.filter(({ range }) => touches(focus, range));
}
