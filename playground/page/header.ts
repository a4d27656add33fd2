// The controls that belong to no tab: the link, the theme and the tip.

import { byId } from "./dom";
import { recall, remember } from "./storage";

const COPIED_MILLISECONDS = 3000;

/** `updateAddress` is called before the address is copied. */
export function setUpHeader(updateAddress: () => void) {
  const share = byId("share");
  share.onclick = async () => {
    updateAddress();
    const copy = async () => navigator.clipboard.writeText(location.href);
    share.textContent = await copy().then(
      () => "Copied",
      () => "Copy it from the address bar",
    );
    setTimeout(() => share.replaceChildren("Copy link"), COPIED_MILLISECONDS);
  };

  const { style } = document.documentElement;
  style.colorScheme = String(recall("theme") ?? "");
  byId("theme").onclick = () => {
    const isDark = style.colorScheme
      ? style.colorScheme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = isDark ? "light" : "dark";
    remember("theme", style.colorScheme);
  };

  byId("tip").hidden = recall("tip") === "closed";
  byId("close-tip").onclick = () => {
    byId("tip").hidden = true;
    remember("tip", "closed");
  };
}
