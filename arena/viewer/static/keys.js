// Keyboard shortcuts, and the sheet that lists them.

import { clamp, h } from "arena/dom.js";
import { SPEEDS } from "arena/playback.js";
import { toggleTheme } from "arena/theme.js";

function shortcuts(playback, { highlights, visit }, help) {
  const { timeline } = playback;
  const turn = () => timeline.outline[playback.position].turn;
  const step = (count) => playback.jump(playback.position + count);
  const shift = (by) =>
    playback.setSpeed(SPEEDS[clamp(SPEEDS.indexOf(playback.speed) + by, 0, SPEEDS.length - 1)]);
  const go = (entry) => entry && visit(entry);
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
      does: "First position; last, or live",
      on: { Home: () => step(-Infinity), End: () => playback.toEnd() },
    },
    {
      keys: "p n",
      does: "Previous or next event",
      on: {
        p: () => go(highlights.findLast((entry) => entry.position < playback.position)),
        n: () => go(highlights.find((entry) => entry.position > playback.position)),
      },
    },
    { keys: "↓ ↑", does: "Slower or faster", on: { ArrowDown: () => shift(-1), ArrowUp: () => shift(1) } },
    { keys: "t", does: "Light or dark", on: { t: toggleTheme } },
    { keys: "?", does: "This list", on: { "?": help } },
  ];
}

// After a click on a button or a menu, Space should still pause; after Tab, the control has its keys.
function belongsToControl({ target, key }, tabbed) {
  if (target.closest("dialog, textarea, input:not([type=range], [type=checkbox])")) return true;
  if (target.matches("select")) return tabbed;
  return (
    key === " " &&
    (target.matches("[role=button]") || (tabbed && target.matches("button, summary, input[type=checkbox]")))
  );
}

/** Listen until `signal` aborts. The result is the sheet, a dialog. */
export function bindKeys(playback, events, gameKeys, signal) {
  const sheet = h("dialog.card", { "aria-label": "Keyboard shortcuts", onclick: () => sheet.close() });
  const table = [...shortcuts(playback, events, () => sheet.showModal()), ...gameKeys];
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

  let tabbed = false;

  function press(event) {
    tabbed ||= event.key === "Tab";
    const action = actions.get(event.key);
    if (!action || event.ctrlKey || event.metaKey || event.altKey || belongsToControl(event, tabbed)) return;
    event.preventDefault();
    action();
  }

  addEventListener("pointerdown", () => (tabbed = false), { signal });
  addEventListener("keydown", press, { signal });
  return sheet;
}
