// Panels that share one card. Only the open one is kept up to date.

import { h } from "arena/dom.js";

export function createTabs(panels, first, changed) {
  let open = first;
  const choose = (name) => {
    open = name;
    panels[name].open?.();
    changed();
  };
  const tabs = Object.entries(panels).map(([name, panel]) => {
    panel.element.role = "tabpanel";
    return { name, panel, button: h("button", { role: "tab", onclick: () => choose(name) }, name) };
  });

  function update(view) {
    for (const { name, panel, button } of tabs) {
      button.ariaSelected = name === open;
      panel.element.hidden = name !== open;
    }
    panels[open].update(view);
  }

  const list = h(
    ".tab-list",
    { role: "tablist" },
    tabs.map((tab) => tab.button),
  );
  return {
    element: h(
      "section.card.tabs",
      list,
      tabs.map((tab) => tab.panel.element),
    ),
    update,
    choose,
    current: () => open,
  };
}
