// The renderer for a game that brings none: the scene as text, and a line to type a reply into.

import { h } from "arena/dom.js";

export function create(stage, shell) {
  const text = h("pre.plain");
  const input = h("input.grow", { "aria-label": "Your reply" });
  const form = h("form.row.prompt", input, h("button.primary", "Send"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    shell.reply(input.value);
  });
  stage.append(text, form);
  return {
    update({ scene, asked }) {
      text.textContent = Object.entries(scene)
        .map(([key, value]) => `${key}: ${JSON.stringify(value)}`)
        .join("\n");
      form.hidden = !asked;
    },
  };
}
