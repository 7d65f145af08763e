// The scoreboard, and the tally of a series.

import { badge, figure, h, seatStyle, show } from "arena/dom.js";
import { faultText } from "arena/events.js";

function standing(players, player) {
  if (player.rank !== 1) return h("span.pill", `#${player.rank}`);
  return h("span.pill.good", players.filter((other) => other.rank === 1).length > 1 ? "Draw" : "Winner");
}

/** `detail(seat, view)` is the game's own line about a seat. Ranks are shown only once `view.over`. */
export function showPlayers(element, { players, faults, ownSeat, detail }, view) {
  const rows = players.map((player) => {
    const { seat, name, command } = player;
    const fault = faults.find((entry) => entry.seat === seat && entry.position <= view.position)?.fault;
    const score = view.over ? player.score : view.scene.scores?.[seat];
    const line = h(
      ".line",
      badge(seat),
      h("b.cut", { title: command }, name),
      seat === ownSeat && h("span.pill", "you"),
      h("span.grow"),
      fault && h("span.pill.bad", { title: faultText(fault) }, fault.kind),
      view.over && standing(players, player),
      score != null && h("span.score", figure(score)),
    );
    return h(".player", { style: seatStyle(seat) }, line, detail?.(seat, view));
  });
  show(element, rows);
}

export function seriesCard({ bot, number, before, after }, over) {
  const tallies = over ? after : before;
  const cells = (tag, values) => values.map((value) => h(`${tag}.number`, value));
  return h(
    "section.card.series",
    h("h3.cut", `Match ${number} · ${bot}`),
    h(
      "table",
      h("thead", h("tr", h("th", "Against"), cells("th", ["Won", "Drawn", "Lost"]))),
      h(
        "tbody",
        tallies.map(({ opponents, won, drawn, lost }) =>
          h("tr", h("td", opponents), cells("td", [won, drawn, lost])),
        ),
      ),
    ),
  );
}
