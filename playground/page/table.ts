import element from "crelt";

type Cell = Node | string | (Node | string)[];

/** A table whose first column heads its rows. */
export function table(rows: Cell[][]) {
  const row = ([head, ...cells]: Cell[]) =>
    element(
      "tr",
      element("th", { scope: "row" }, head),
      cells.map((cell) => element("td", cell)),
    );
  return element("table", rows.map(row));
}
