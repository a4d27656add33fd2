// Which tab is open: the bar of tabs, the address and the browser's history.
//
// Each entry of the history names its tab, so Back and a reload show that tab's last edit even if the address lags.
// A link from elsewhere opens in a tab of its own, so that it replaces nobody's work. So does an edit to a tab
// that another window has changed.

import element from "crelt";
import { isSame } from "./answer";
import { LESSONS } from "./lessons";
import { BLANK, freeCopy, splitCopy } from "./link";
import { Tab } from "./tab";

/** Browsers limit how often the address may change. */
const ADDRESS_DELAY_MILLISECONDS = 400;

const TITLES = new Map([
  ...LESSONS.map(({ name, title }): [string, string] => [`#lesson=${name}`, title]),
  [BLANK, "Your shader"],
]);

/** A tab that came from a link has no title. */
function titleOf(tab: Tab) {
  const { first, number } = splitCopy(tab.origin);
  const title = TITLES.get(first);
  return title && number ? `${title} (${number})` : title;
}

export class Navigation {
  private readonly tabs = [...new Set([...TITLES.keys(), ...Tab.keptOrigins()])].map(
    (origin) => new Tab(origin),
  );
  private readonly links = new Map<Tab, HTMLElement>();
  private timer = 0;
  tab = this.tabOfAddress();

  constructor(
    private readonly bar: HTMLElement,
    onOpen: () => void,
  ) {
    self.onpopstate = () => {
      this.tab.close();
      this.tab = this.tabOfAddress();
      this.update();
      onOpen();
    };
    this.update();
  }

  /** Leaves the open tab to the other window that has edited it, and makes a new copy of it the open one. */
  moveToCopy() {
    const taken = [...Tab.keptOrigins(), ...this.tabs.map((tab) => tab.origin)];
    this.tab.giveWay();
    this.tab = new Tab(freeCopy(this.tab.origin, taken));
    this.tabs.push(this.tab);
    this.update();
  }

  /** Shows that the open tab has changed. */
  edited() {
    this.drawBar();
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.update(), ADDRESS_DELAY_MILLISECONDS);
  }

  /** Brings the address and the bar up to date. */
  update() {
    clearTimeout(this.timer);
    history.replaceState({ origin: this.tab.origin }, "", this.tab.fragment);
    this.drawBar();
  }

  private tabOfAddress() {
    const linked = new Tab(location.hash || `#lesson=${LESSONS[0]?.name}`);
    const { lesson, isDamaged, source, flags, defines } = linked.original;
    const origin: string | undefined = history.state?.origin;
    const showsTheSame = (tab: Tab) => tab.original.lesson === lesson && isSame(tab.input, linked.original);
    const tab =
      this.tabs.find((tab) => tab.origin === (origin ?? linked.origin)) ??
      (origin ? new Tab(origin) : this.tabs.find((tab) => !isDamaged && showsTheSame(tab))) ??
      linked;
    if (!this.tabs.includes(tab)) this.tabs.push(tab);
    // Where the browser keeps nothing, the address is all that is left of the edits.
    if (origin && origin !== linked.origin && tab.isUntouched) tab.save({ source, flags, defines });
    tab.open();
    return tab;
  }

  private drawBar() {
    let linkCount = 0;
    for (const tab of this.tabs) {
      const [link, title, isEdited] = [this.linkTo(tab), titleOf(tab), tab.isEdited];
      link.hidden = !TITLES.has(tab.origin) && !isEdited && tab !== this.tab;
      if (!title && !link.hidden) linkCount += 1;
      const text = title ?? (linkCount > 1 ? `Link ${linkCount}` : "Link");
      if (link.textContent !== text) link.textContent = text;
      link.title = isEdited ? "Has your edits" : "";
      link.classList.toggle("edited", isEdited);
      link.ariaCurrent = String(tab === this.tab);
    }
  }

  private linkTo(tab: Tab) {
    const onclick = (event: MouseEvent) => {
      this.update();
      if (tab === this.tab && !event.ctrlKey && !event.metaKey) event.preventDefault();
    };
    const kind = TITLES.has(tab.origin) && tab.original.lesson ? "lesson" : "";
    const link =
      this.links.get(tab) ?? this.bar.appendChild(element("a", { href: tab.origin, class: kind, onclick }));
    this.links.set(tab, link);
    return link;
  }
}
