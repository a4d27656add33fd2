// One listing, under a heading that opens and closes it.

import { EditorState } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";
import element from "crelt";
import type { Line, Listing, Range, Stage } from "./answer";
import { type Focus, focusOn, holds, isInside, narrowest } from "./focus";
import { assembly, hlsl } from "./languages";
import { layer, lights, type Pointer, pointable, reveal, setText } from "./view";

export interface PaneKind {
  stage: Stage;
  /** What it shows. A pane of a target's code has only the target's name. */
  title?: string;
  /** The target that it names before the first compilation. */
  target?: string;
  /** Of the file that it downloads. */
  extension?: string;
  isClosed?: boolean;
}

export const PANE_KINDS: PaneKind[] = [
  { stage: "Program", title: "Typed program", isClosed: true },
  { stage: "Lowered", title: "IR, as lowered", isClosed: true },
  { stage: "Optimised", title: "IR, after the passes" },
  { stage: "Spirv", target: "SPIR-V", extension: ".spv" },
  { stage: "Dxil", target: "DXIL", extension: ".dxil" },
  { stage: "Amdgpu", target: "AMDGPU" },
  { stage: "Reflection", title: "Reflection", isClosed: true },
];

/** How long the browser has to start reading a download. */
const DOWNLOAD_MILLISECONDS = 60_000;

const annotations = layer();

/** An instruction's named operands and notes. */
class Annotation extends WidgetType {
  constructor(readonly line: Line) {
    super();
  }

  /** The mouse points at an instruction from its annotation too. */
  ignoreEvent() {
    return false;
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
  private lines: Line[] = [];
  private lit: number[] = [];
  /** The compiled file, which is `"pending"` while the source is being compiled. */
  private file: number[] | "pending" | null = null;
  private isDownloadWanted = false;
  private readonly target = element("span");
  private readonly toggle = element("button", { onclick: () => this.open(this.body.hidden === true) });
  private readonly count = element("span", { class: "count" });
  private readonly download = element("button", { onclick: () => this.offer(this.file, true) });
  private readonly body = element("div");

  constructor(
    parent: Element,
    readonly kind: PaneKind,
    pointer: Pointer,
  ) {
    const { stage, title, target, extension, isClosed } = kind;
    this.target.classList.toggle("for-target", !!title);
    this.toggle.append(title ? `${title} ` : "", this.target);
    const heading = element("h2", this.toggle, this.count, extension && this.download);
    parent.append(element("section", { id: stage.toLowerCase() }, heading, this.body));
    const extensions = [
      stage === "Program" ? hlsl : assembly,
      annotations.field,
      EditorState.readOnly.of(true),
      EditorView.contentAttributes.of({ inputmode: "none" }),
      pointable(title ?? target ?? "", pointer),
    ];
    this.view = new EditorView({ parent: this.body, extensions });
    this.open(!isClosed);
    this.clear();
  }

  show({ target, lines, linesLeftOut, bytes, failure }: Listing) {
    this.target.textContent = this.kind.title ? `for ${target}` : target;
    // A line break in a line would put the rest out of step with their sources.
    const texts = lines.map(([text]) => text.replace(/[\r\n]/g, " "));
    if (linesLeftOut) texts.push(`; ${linesLeftOut} more lines are not shown.`);
    this.setLines(lines, failure ?? texts.join("\n"));
    this.offer(bytes, this.isDownloadWanted);
  }

  /** The source is being compiled, so a download must wait for the result. */
  awaitResult() {
    this.offer("pending", this.isDownloadWanted);
  }

  /** The listing no longer belongs to the source. */
  expire() {
    this.offer(null, false);
  }

  clear() {
    this.target.textContent = this.kind.target ?? "";
    this.setLines([], "");
    this.light(null, []);
    this.expire();
  }

  /** The source of the line at `position`. */
  focusAt(position: number): Focus | null {
    const range = this.lines[this.view.state.doc.lineAt(position).number - 1]?.[1];
    return range ? focusOn(range) : null;
  }

  /** Lights what the focus became, and more faintly what the `declarations` did. */
  light(focus: Focus | null, declarations: (Range | null)[]) {
    const ranges = this.lines.map(([, range]) => range);
    const where = (test: (range: Range) => boolean) =>
      ranges.flatMap((range, index) => (range && test(range) ? [index] : []));
    // The typed program has a line for each statement, where the others have several.
    const statement =
      focus && this.kind.stage === "Program" && narrowest(ranges.filter((it) => isInside(focus, it)));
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
    const first = this.firstToShow();
    if (first !== undefined) reveal(this.view, this.line(first).from, this.line(this.lit.at(-1) ?? first).to);
  }

  /** Puts the caret on the lit lines, where the keyboard will find it. */
  placeCaret() {
    const first = this.firstToShow();
    if (first !== undefined && !this.view.hasFocus)
      this.view.dispatch({ selection: { anchor: this.line(first).from } });
  }

  private firstToShow() {
    return this.lit.findLast((index) => this.lines[index]?.[2].length) ?? this.lit[0];
  }

  private setLines(lines: Line[], text: string) {
    [this.lines, this.lit] = [lines, []];
    setText(this.view, text);
    const widgets = lines.flatMap((line, index) =>
      line[2].length
        ? [Decoration.widget({ widget: new Annotation(line), side: 1 }).range(this.line(index).to)]
        : [],
    );
    this.view.dispatch({ effects: annotations.set.of(Decoration.set(widgets)) });
  }

  private line(index: number) {
    return this.view.state.doc.line(index + 1);
  }

  private open(isOpen: boolean) {
    this.body.hidden = !isOpen;
    this.toggle.ariaExpanded = String(isOpen);
    this.reveal();
  }

  /** Makes `file` the one to download. If it is wanted, that happens as soon as it is there. */
  private offer(file: Pane["file"], isWanted: boolean) {
    [this.file, this.isDownloadWanted] = [file, isWanted && file === "pending"];
    this.download.disabled = !file;
    this.download.textContent = this.isDownloadWanted
      ? "Waiting for the compiler…"
      : `Download ${this.kind.extension}`;
    if (!isWanted || !Array.isArray(file)) return;
    const href = URL.createObjectURL(new Blob([Uint8Array.from(file)]));
    element("a", { href, download: `shader${this.kind.extension}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MILLISECONDS);
  }
}
