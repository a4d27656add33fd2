// The page's state as a URL fragment: a lesson's name, and whatever differs from that lesson.

import { compressToEncodedURIComponent, decompressFromEncodedURIComponent } from "lz-string";
import type { Request } from "./answer";
import { LESSONS, type Lesson } from "./lessons";

export interface Work extends Request {
  lesson?: Lesson;
}

export function toFragment({ lesson, source, flags, defines }: Work) {
  const fields = new URLSearchParams(lesson && { lesson: lesson.name });
  if (flags !== lesson?.flags) fields.set("flags", flags);
  if (defines) fields.set("defines", defines);
  if (source !== lesson?.source) fields.set("source", compressToEncodedURIComponent(source));
  return `#${fields}`;
}

export function fromFragment(fragment: string): Work {
  const fields = new URLSearchParams(fragment.slice(1));
  const packed = fields.get("source");
  const lesson =
    LESSONS.find(({ name }) => name === fields.get("lesson")) ?? (packed === null ? LESSONS[0] : undefined);
  return {
    lesson,
    source: packed === null ? (lesson?.source ?? "") : unpack(packed),
    flags: fields.get("flags") ?? lesson?.flags ?? "-T ps_6_0",
    defines: fields.get("defines") ?? "",
  };
}

function unpack(packed: string) {
  const damaged = "// This link is damaged. Perhaps it was cut short.\n";
  try {
    const source = decompressFromEncodedURIComponent(packed);
    return compressToEncodedURIComponent(source) === packed ? source : damaged;
  } catch {
    return damaged;
  }
}
