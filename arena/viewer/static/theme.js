// Light or dark: the system's choice, until the button is pressed.

import { iconButton } from "arena/dom.js";

const system = matchMedia("(prefers-color-scheme: dark)");
const root = document.documentElement;

export const themeChanges = new EventTarget();
const announce = () => themeChanges.dispatchEvent(new Event("change"));
system.addEventListener("change", announce);

// A sandboxed frame, as in a notebook, throws at any touch of storage.
function stored(action) {
  try {
    return action(localStorage);
  } catch {
    return null;
  }
}

root.dataset.theme = stored((storage) => storage.getItem("arena-theme")) ?? "";

export function toggleTheme() {
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : system.matches;
  root.dataset.theme = dark ? "light" : "dark";
  stored((storage) => storage.setItem("arena-theme", root.dataset.theme));
  announce();
}

export const themeButton = () =>
  iconButton("Light or dark", "M20 14.5A8 8 0 0 1 9.5 4 8 8 0 1 0 20 14.5z", toggleTheme);
