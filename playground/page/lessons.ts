// The lessons are the tutorial's sections: each one's heading, first paragraph, shader and first command.

import tutorial from "../../docs/resources.md";

export interface Lesson {
  name: string;
  title: string;
  introduction: string;
  source: string;
  flags: string;
  /** The one to point at first. */
  line: number;
}

const SECTION =
  /^(.+)\n\n([\s\S]+?)\n\n[\s\S]*?```hlsl\n([\s\S]+?)```[\s\S]*?\$ hlslc explain (\w+)\.hlsl:(\d+) (.+)/;

export const LESSONS: Lesson[] = tutorial
  .replaceAll("\r", "")
  .split("\n## ")
  .flatMap((section) => {
    const [, title = "", introduction = "", source = "", name, line, flags = ""] =
      SECTION.exec(section) ?? [];
    return name
      ? [{ name, title: title.replaceAll("`", ""), introduction, source, flags, line: Number(line) }]
      : [];
  });
