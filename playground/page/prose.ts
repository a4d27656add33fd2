import element from "crelt";

/** Text in which backticks mark code. */
export function prose(text: string) {
  return text.split("`").map((part, index) => (index % 2 ? element("code", part) : part));
}
