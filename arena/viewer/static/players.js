// The scoreboard.

import { badge, figure, h, seatStyle, show } from "arena/dom.js";
import { faultText } from "arena/events.js";

// With more seats than this, each gets a single line, and the rest only when it is pointed at.
const ROOMY_SEATS = 6;

function standing({ rank }, { winners }, isShort) {
  if (rank !== 1 || isShort) return h(rank === 1 ? "span.pill.good" : "span.pill", `#${rank}`);
  return h("span.pill.good", winners.length > 1 ? "Draw" : "Winner");
}

/** `detail(seat, view)` is the game's own line about a seat. A click on a fault calls `visit` with it. */
export function createPlayers(seats, { ownSeat, detail, visit }) {
  const element = h(seats > ROOMY_SEATS ? "section.card.players.crowded" : "section.card.players");
  // These last, since a button that is replaced while it is pressed gets no click.
  const rows = Array.from({ length: seats }, (_, seat) => {
    const row = { name: h("b.cut"), outcome: h("span.outcome"), detail: h(".about") };
    row.fault = h("button.pill.bad", { hidden: true, onclick: () => visit(row.entry) });
    const you = seat === ownSeat && h("span.pill", "you");
    const line = h(".line", badge(seat), row.name, you, h("span.grow"), row.fault, row.outcome);
    element.append(h(".player", { style: seatStyle(seat) }, line, row.detail));
    return row;
  });

  function update(players, faults, view) {
    for (const player of players) {
      const row = rows[player.seat];
      const entry = faults.find((each) => each.seat === player.seat);
      const score = view.over ? player.score : view.scene.scores?.[player.seat];
      Object.assign(row.name, { textContent: player.name, title: player.command || player.name });
      row.fault.hidden = !entry;
      if (entry && entry !== row.entry) {
        row.fault.textContent = `${entry.fault.kind}, ${entry.step ? `turn ${entry.turn}` : "at start-up"}`;
        row.fault.title = faultText(entry.fault);
      }
      row.entry = entry;
      row.fault.classList.toggle("later", entry?.position > view.position);
      show(
        row.outcome,
        view.over && standing(player, view, seats > ROOMY_SEATS),
        score != null && h("span.score", figure(score)),
      );
      show(row.detail, detail?.(player.seat, view));
    }
  }

  return { element, update };
}
