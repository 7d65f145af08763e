// The bar above the picture: what is shown, through whose eyes, and the tools.

import { h, iconButton } from "arena/dom.js";
import { hasAddress } from "arena/link.js";
import { themeButton } from "arena/theme.js";

const LINK = "M10 14a4 4 0 0 0 6 0l3-3a4 4 0 0 0-6-6l-1 1M14 10a4 4 0 0 0-6 0l-3 3a4 4 0 0 0 6 6l1-1";
const HELP = "M8.5 9a3.5 3.5 0 1 1 5.5 2.9c-1.2.8-2 1.4-2 3.1M12 19v.1";

function eyePicker(names, look) {
  const seats = names.map((name, seat) => h("option", { value: seat }, `As seat ${seat}: ${name}`));
  const choices = [
    h("option", { value: "all" }, "All revealed"),
    h("option", { value: "public" }, "As a spectator"),
    seats,
  ];
  const onchange = ({ target }) => {
    look(target.selectedIndex < 2 ? target.value : Number(target.value));
    target.blur();
  };
  return h("select.eye", { "aria-label": "Point of view", onchange }, choices);
}

/** `look` is left out where there is only one point of view. */
export function createHeader({ game, seed, players }, { look, copyLink, help }) {
  const status = h("span.pill.status", { role: "status" });
  const element = h(
    "header.topbar",
    h("h1.game", game),
    status,
    h("span.muted.grow.cut", seed >= 0 && h("span.seed", `Seed ${seed}`)),
    look &&
      eyePicker(
        players.map((player) => player.name),
        look,
      ),
    hasAddress && iconButton("Copy a link to this turn", LINK, copyLink),
    themeButton(),
    iconButton("Keyboard shortcuts", HELP, help),
  );
  return { element, say: (text) => status.textContent === text || status.replaceChildren(text) };
}
