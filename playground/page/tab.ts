// One piece of work: a lesson, the blank tab or an opened link, with the user's changes to it.

import { type Input, isSame } from "./answer";
import { fromFragment, type Linked, toFragment } from "./link";
import { forgetOwn, keysStarting, recall, recallShared, remember } from "./storage";

const DRAFT = "draft ";

function isInput(value: unknown): value is Input {
  const { source, flags, defines } = Object(value);
  return [source, flags, defines].every((text) => typeof text === "string");
}

export class Tab {
  /** What it holds before any edit. */
  readonly original: Linked;
  /** The last edit since the page was loaded, which the browser may have refused to keep. */
  private edited?: Input;
  /** What was stored when this window last opened or saved the tab. Anything else there is another window's. */
  private seen?: Input;

  /** `origin` is the fragment that it starts from, and the name that it is kept under. */
  constructor(readonly origin: string) {
    this.original = fromFragment(origin);
  }

  /** The origins of the tabs whose edits are kept. */
  static keptOrigins() {
    return keysStarting(DRAFT).map((key) => key.slice(DRAFT.length));
  }

  get input(): Input {
    return this.edited ?? this.seen ?? this.stored;
  }

  private get stored(): Input {
    const draft = recall(DRAFT + this.origin);
    const { source, flags, defines } = isInput(draft) ? draft : this.original;
    return { source, flags, defines };
  }

  get isEdited() {
    return !isSame(this.input, this.original);
  }

  /** Whether nothing is known of any edit, or of a reset. */
  get isUntouched() {
    return !this.edited && recall(DRAFT + this.origin) === undefined;
  }

  /** A link to it as it is now. */
  get fragment() {
    return this.isEdited ? toFragment({ lesson: this.original.lesson, ...this.input }) : this.origin;
  }

  /** Fixes the text that edits start from, whatever other windows store later. */
  open() {
    this.seen = this.stored;
  }

  /** Lets the tab follow what is stored again. */
  close() {
    this.seen = undefined;
  }

  /** Whether saving would replace edits that another window has made and this one has not shown. */
  get isEditedElsewhere() {
    const shared = recallShared(DRAFT + this.origin);
    return isInput(shared) && !isSame(shared, this.seen ?? this.original);
  }

  /** Forgets this window's edits, so that the tab shows the other window's. */
  giveWay() {
    this.edited = this.seen = undefined;
    forgetOwn(DRAFT + this.origin);
  }

  /** Says whether the browser has kept the edit. */
  save(input: Input) {
    this.edited = input;
    const isKept = remember(DRAFT + this.origin, this.isEdited ? input : null);
    if (isKept) this.seen = input;
    return isKept;
  }
}
