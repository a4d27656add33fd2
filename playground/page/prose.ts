// The compiler's text as elements. None of it is ever read as HTML.

import element from "crelt";

/** Text in which backticks mark code. */
export function prose(text: string) {
  return text.split("`").map((part, index) => (index % 2 ? element("code", part) : part));
}

/** The Markdown of a hover: fenced code, and lines that may be bullets. */
export function markdown(text: string) {
  return text.split(/^```\w*$/m).flatMap((part, index): HTMLElement[] => {
    if (index % 2) return [element("pre", part.trim())];
    const lines = part.split("\n").filter((line) => line);
    return lines.map((line) => element("p", prose(line.replace(/^- /, ""))));
  });
}
