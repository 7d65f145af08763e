// Keyboard shortcuts, and the sheet that lists them.

import { clamp, h } from "arena/dom.js";
import { SPEEDS } from "arena/playback.js";
import { toggleTheme } from "arena/theme.js";

function shortcuts(playback, highlights, help) {
  const { timeline } = playback;
  const turn = () => timeline.outline[playback.position].turn;
  const step = (count) => playback.jump(playback.position + count);
  const shift = (by) =>
    playback.setSpeed(SPEEDS[clamp(SPEEDS.indexOf(playback.speed) + by, 0, SPEEDS.length - 1)]);
  const visit = (entry) => entry && playback.jump(entry.position);
  return [
    { keys: "Space", does: "Play or pause", on: { " ": () => playback.toggle() } },
    { keys: "← →", does: "Step", on: { ArrowLeft: () => step(-1), ArrowRight: () => step(1) } },
    {
      keys: "PageUp PageDown",
      does: "Ten turns back or on",
      on: {
        PageUp: () => playback.jump(timeline.endOf(turn() - 10)),
        PageDown: () => playback.jump(timeline.endOf(turn() + 10)),
      },
    },
    {
      keys: "Home End",
      does: "First or last position",
      on: { Home: () => step(-Infinity), End: () => step(Infinity) },
    },
    {
      keys: "p n",
      does: "Previous or next event",
      on: {
        p: () => visit(highlights.findLast((entry) => entry.position < playback.position)),
        n: () => visit(highlights.find((entry) => entry.position > playback.position)),
      },
    },
    { keys: "↓ ↑", does: "Slower or faster", on: { ArrowDown: () => shift(-1), ArrowUp: () => shift(1) } },
    { keys: "t", does: "Light or dark", on: { t: toggleTheme } },
    { keys: "?", does: "This list", on: { "?": help } },
  ];
}

function belongsToControl({ target, key }) {
  if (target.closest("dialog, textarea, select, input:not([type=range], [type=checkbox])")) return true;
  // After a click on a button, Space should still pause; after Tab, it should press the button.
  return key === " " && target.matches("[role=button], [type=checkbox], summary, button[data-tabbed]");
}

/** Listen until `signal` aborts. The result is the sheet, a dialog. */
export function bindKeys(playback, highlights, gameKeys, signal) {
  const sheet = h("dialog.card", { "aria-label": "Keyboard shortcuts", onclick: () => sheet.close() });
  const table = [...shortcuts(playback, highlights, () => sheet.showModal()), ...gameKeys];
  const rows = table.map(({ keys, does }) =>
    h(
      "tr",
      h(
        "td",
        h(
          ".row",
          keys.split(" ").map((key) => h("kbd", key)),
        ),
      ),
      h("td", does),
    ),
  );
  sheet.append(h("h2", "Keyboard shortcuts"), h("table", h("tbody", rows)));
  const actions = new Map(table.flatMap(({ on }) => Object.entries(on)));

  function press(event) {
    const action = actions.get(event.key);
    if (!action || event.ctrlKey || event.metaKey || event.altKey || belongsToControl(event)) return;
    event.preventDefault();
    action();
  }

  const noteFocus = ({ target }) => target.toggleAttribute?.("data-tabbed", target.matches(":focus-visible"));
  addEventListener("focusin", noteFocus, { signal });
  addEventListener("keydown", press, { signal });
  return sheet;
}
