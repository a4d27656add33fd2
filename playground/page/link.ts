// Work as a URL fragment: a lesson's name, and whatever differs from that lesson.

import { compressToEncodedURIComponent, decompressFromEncodedURIComponent } from "lz-string";
import { type Input, isSame } from "./answer";
import { LESSONS, type Lesson } from "./lessons";

/** The fragment of the tab that has no lesson. */
export const BLANK = "#new";
const FIELDS = ["length", "new", "lesson", "flags", "defines", "source", "copy"];

export interface Work extends Input {
  lesson?: Lesson;
}

export interface Linked extends Work {
  /** Whether the link was cut short or garbled. The rest is then as much as could be read. */
  isDamaged: boolean;
}

const startOf = (lesson?: Lesson): Input => ({
  source: lesson?.source ?? "",
  flags: lesson?.flags ?? "-T ps_6_0",
  defines: "",
});

export function toFragment({ lesson, ...input }: Work) {
  const fields = new URLSearchParams(lesson && { lesson: lesson.name });
  if (isSame(input, startOf(lesson))) return lesson ? `#${fields}` : BLANK;
  if (input.flags !== lesson?.flags) fields.set("flags", input.flags);
  if (input.defines) fields.set("defines", input.defines);
  if (input.source !== lesson?.source) fields.set("source", compressToEncodedURIComponent(input.source));
  // Without its length, a link that is cut between two fields would look whole.
  return `#length=${String(fields).length}&${fields}`;
}

export function fromFragment(fragment: string): Linked {
  const fields = new URLSearchParams(fragment.slice(1));
  const [length, name, packed] = [fields.get("length"), fields.get("lesson"), fields.get("source")];
  const hasUnknownField = [...fields.keys()].some((key) => !FIELDS.includes(key));
  const lesson = fields.size ? LESSONS.find((lesson) => lesson.name === name) : LESSONS[0];
  const start = startOf(lesson);
  const source = packed === null ? start.source : unpack(packed);
  const hasShader = lesson !== undefined || packed !== null || fields.has("new");
  fields.delete("length");
  return {
    lesson,
    source: source ?? "",
    flags: fields.get("flags") ?? start.flags,
    defines: fields.get("defines") ?? "",
    isDamaged: source === null || !hasShader || hasUnknownField || String(fields).length < Number(length),
  };
}

/** Takes a fragment apart into that of the tab which it is a copy of, and the copy's number, if it has one. */
export function splitCopy(fragment: string) {
  const [, first = fragment, number] = fragment.match(/^(.*)&copy=(\d+)$/) ?? [];
  return { first, number };
}

/** The fragment of a new copy of the tab at `fragment`, with the lowest number that is not among `taken`. */
export function freeCopy(fragment: string, taken: string[]) {
  for (let number = 2; ; number++) {
    const copy = `${splitCopy(fragment).first}&copy=${number}`;
    if (!taken.includes(copy)) return copy;
  }
}

/** Gives `null` unless `packed` is whole. */
function unpack(packed: string) {
  try {
    const source: string | null = decompressFromEncodedURIComponent(packed);
    return compressToEncodedURIComponent(source) === packed ? source : null;
  } catch {
    return null;
  }
}
