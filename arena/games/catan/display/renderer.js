// Catan in the viewer. scene.py describes the scene.

import { badge, h, show, stat } from "arena/dom.js";
import { die, hand } from "game/art.js";
import { Board } from "game/board.js";
import { Controls, developmentCards, terms } from "game/controls.js";

export const traits = { stepsPerSecond: 3, firstTab: "Log" };

function detail(seat, { scene }) {
  const player = scene.players[seat];
  const own = scene.private?.[seat];
  const award = (has, name) => has && h("span.pill.award", name);
  return [
    h(
      ".detail",
      own ? h("span.row.chips", hand(own.hand)) : stat(player.resources, "resource"),
      own ? developmentCards(own.cards) : stat(player.cards, "development card"),
    ),
    h(
      ".detail",
      stat(player.knights, "knight"),
      h("span", "road of ", h("b", player.road_length)),
      own?.points > scene.scores[seat] && stat(own.points - scene.scores[seat], "hidden point"),
      award(player.longest_road, "Longest Road"),
      award(player.largest_army, "Largest Army"),
    ),
  ];
}

// A step may run on through forced moves into later turns, and lists its secrets apart from what they explain.
export function arrangeEvents(events, secrets, { turn, lastTurn, seats }) {
  const waiting = [...secrets];
  const cause = (secret) => (secret.text.startsWith("drew") ? /^bought a dev/ : / and robbed /);
  const told = events.flatMap((event) => {
    const index = waiting.findIndex((secret) => secret.seat === event.seat && cause(secret).test(event.text));
    const dated = [event, ...(index < 0 ? [] : waiting.splice(index, 1))].map((each) => ({ ...each, turn }));
    const isSetupRoad = turn <= 2 * seats && event.text.startsWith("built a road");
    if (event.text === "ended the turn" || isSetupRoad) turn = Math.min(turn + 1, lastTurn);
    return dated;
  });
  return [...told, ...waiting];
}

function turnLine({ scene: { current, dice }, winners, waitingFor }, names) {
  const named = (seat, state) => [badge(seat), h("b.cut", names[seat]), h("span.muted", state)];
  const outcome = () =>
    winners.length === 1 ? named(winners[0], "wins") : [winners.map(badge), h("b", "A draw")];
  const playing = () => named(current, (waitingFor ?? current) === current ? "to play" : "has the turn");
  return [winners.length ? outcome() : playing(), h("span.grow"), dice.map(die)];
}

const offerLine = (offer) => [
  terms(offer),
  offer.accepted.length > 0 && ["· accepted by", offer.accepted.map(badge)],
];

export function create(stage, shell, first) {
  const board = new Board(first.board);
  const controls = new Controls(shell, board);
  const [turn, offer] = [h(".row.turn-line"), h(".row.card.offer")];
  stage.append(turn, board.element, offer, controls.element);

  function update(view) {
    const { scene } = view;
    show(turn, turnLine(view, shell.names));
    show(offer, scene.offer && offerLine(scene.offer));
    show(
      shell.panel,
      h("h3.grow", "Bank"),
      hand(scene.bank),
      h("span.pill", { title: "Development cards" }, `deck ${scene.deck}`),
    );
    board.showPosition(view);
    controls.update(view);
  }

  return { detail, update };
}
