// The renderer for a game that brings none: its text board, or else the scene as data and a line to type into.

import { h } from "arena/dom.js";
import * as textBoard from "arena/text_board.js";

export function create(stage, shell, firstScene) {
  if (typeof firstScene.board === "string") return textBoard.create(stage, shell);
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
