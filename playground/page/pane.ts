// One listing, under a heading that opens and closes it.

import { EditorState } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";
import element from "crelt";
import type { Line, Listing, Range, Stage } from "./answer";
import { type Focus, focusOn, holds, isInside, narrowest } from "./focus";
import { assembly, hlsl } from "./languages";
import { layer, lights, type Pointer, reveal, setText, textView } from "./view";

const AT_FIRST_CLOSED: Stage[] = ["Program", "Lowered", "Reflection"];
const EXTENSIONS: Partial<Record<Stage, string>> = { Spirv: ".spv", Dxil: ".dxil" };

const annotations = layer();

/** An instruction's named operands and notes. */
class Annotation extends WidgetType {
  constructor(readonly line: Line) {
    super();
  }

  toDOM() {
    const [, , operands, notes] = this.line;
    const chips = operands.map(([name, text]) => {
      const [value = "", reason] = text.split(": ");
      return element("span", { title: reason, class: reason && "unused" }, element("i", `${name} `), value);
    });
    return element(
      "span",
      { class: "annotation" },
      chips,
      notes.map((note) => element("b", note)),
    );
  }
}

export class Pane {
  readonly view: EditorView;
  private listing: Listing;
  private lit: number[] = [];
  private readonly toggle = element("button", { onclick: () => this.open(this.body.hidden === true) });
  private readonly count = element("span", { class: "count" });
  private readonly download = element("button", { onclick: () => this.save() });
  private readonly body = element("div");

  constructor(parent: Element, listing: Listing, pointer: Pointer) {
    const { stage, title } = listing;
    this.listing = listing;
    this.download.append(`Download ${EXTENSIONS[stage]}`);
    const heading = element("h2", this.toggle, this.count, EXTENSIONS[stage] && this.download);
    parent.append(element("section", { id: stage.toLowerCase() }, heading, this.body));
    this.view = textView(this.body, title, pointer, [
      stage === "Program" ? hlsl : assembly,
      annotations.field,
      EditorState.readOnly.of(true),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ inputmode: "none" }),
    ]);
    this.open(!AT_FIRST_CLOSED.includes(stage));
  }

  show(listing: Listing) {
    this.listing = listing;
    this.toggle.textContent = listing.title;
    this.download.disabled = !listing.bytes;
    // A line break in a line would put the rest out of step with their sources.
    setText(
      this.view,
      listing.failure ?? listing.lines.map(([text]) => text.replace(/[\r\n]/g, " ")).join("\n"),
    );
    const widgets = listing.lines.flatMap((line, index) =>
      line[2].length
        ? [Decoration.widget({ widget: new Annotation(line), side: 1 }).range(this.line(index).to)]
        : [],
    );
    this.view.dispatch({ effects: annotations.set.of(Decoration.set(widgets)) });
  }

  /** The listing no longer belongs to the source. */
  expire() {
    this.download.disabled = true;
  }

  /** The source of the line at `position`. */
  focusAt(position: number): Focus | null {
    const range = this.listing.lines[this.view.state.doc.lineAt(position).number - 1]?.[1];
    return range ? focusOn(range) : null;
  }

  /** Lights what the focus became, and more faintly what the `declarations` did. */
  light(focus: Focus | null, declarations: (Range | null)[]) {
    const ranges = this.listing.lines.map(([, range]) => range);
    const where = (test: (range: Range) => boolean) =>
      ranges.flatMap((range, index) => (range && test(range) ? [index] : []));
    // The typed program has a line for each statement, where the others have several.
    const statement =
      focus && this.listing.stage === "Program" && narrowest(ranges.filter((it) => isInside(focus, it)));
    const own = focus ? where((range) => holds(focus, range) || range === statement) : [];
    const related = where((range) => declarations.some((declaration) => declaration?.[0] === range[0]));
    const marks = (name: string, lines: number[]) =>
      lines.map((index) => Decoration.line({ class: name }).range(this.line(index).from));
    this.view.dispatch({
      effects: lights.set.of(Decoration.set([...marks("lit", own), ...marks("related", related)], true)),
    });
    this.lit = own.length ? own : related;
    this.count.textContent = this.lit.length
      ? `${this.lit.length} line${this.lit.length > 1 ? "s" : ""}`
      : "";
  }

  /** Scrolls to the lit lines: from the last access to a resource among them, if they do not all fit. */
  reveal() {
    const first = this.lit.findLast((index) => this.listing.lines[index]?.[2].length) ?? this.lit[0];
    if (first !== undefined) reveal(this.view, this.line(first).from, this.line(this.lit.at(-1) ?? first).to);
  }

  private line(index: number) {
    return this.view.state.doc.line(index + 1);
  }

  private open(isOpen: boolean) {
    this.body.hidden = !isOpen;
    this.toggle.ariaExpanded = String(isOpen);
    this.reveal();
  }

  private save() {
    const href = URL.createObjectURL(new Blob([Uint8Array.from(this.listing.bytes ?? [])]));
    element("a", { href, download: `shader${EXTENSIONS[this.listing.stage]}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}
