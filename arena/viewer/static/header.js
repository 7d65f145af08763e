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
  const onchange = ({ target }) => look(target.selectedIndex < 2 ? target.value : Number(target.value));
  return h("select.eye", { "aria-label": "Point of view", onchange }, choices);
}

/** `look` is left out where there is only one point of view. */
export function createHeader({ record, title, back }, { look, copyLink, help }) {
  const { game, seed, players } = record.result;
  const status = h("span.pill.status", { role: "status" });
  const names = players.map((player) => player.name);
  const picker = look && eyePicker(names, look);
  const about = [title && game, seed >= 0 && `seed ${seed}`].filter(Boolean).join(" · ");
  const element = h(
    "header.topbar",
    back && h("a.back", { href: back.href, title: `Back to ${back.text}` }, "‹", h("span.cut", back.text)),
    title ? h("h1.cut", { title }, title) : h("h1.game", game),
    status,
    h("span.muted.grow.cut", h("span.seed", about)),
    picker,
    hasAddress && iconButton("Copy a link to this turn", LINK, copyLink),
    themeButton(),
    h("span.help-button", iconButton("Keyboard shortcuts", HELP, help)),
  );
  return { element, status, look: (eye) => picker && look((picker.value = eye)) };
}
