// A person's hand and moves. Every move offered here is one from the prompt's list, but for an offer to
// trade, which is composed here and checked by the referee.

import { badge, h, show } from "arena/dom.js";
import { RESOURCES, chip, hand, held, titled } from "game/art.js";

const ON_BOARD = ["SETTLEMENT", "CITY", "ROAD", "ROBBER"];
const LABELS = {
  ROLL: "Roll",
  END_TURN: "End turn",
  BUY_DEV: "Buy a card",
  KNIGHT: "Knight",
  ROAD_BUILDING: "Road building",
  ACCEPT: "Accept",
  REJECT: "Reject",
  CANCEL: "Cancel",
};
const PRIMARY = ["ROLL", "END_TURN", "ACCEPT", "CONFIRM"];
const BANK_CARDS = 19;
const MENUS = { BANK_TRADE: "Bank trade", MONOPOLY: "Monopoly", YEAR_OF_PLENTY: "Year of plenty" };

export const developmentCards = (cards) =>
  Object.entries(cards).map(
    ([card, count]) => count > 0 && h("span.pill", count > 1 ? `${titled(card)} ×${count}` : titled(card)),
  );

export const terms = ({ seat, give, get }) => [badge(seat), "offers", held(give), "for", held(get)];

export class Controls {
  constructor(shell, board) {
    Object.assign(this, { shell, board });
    this.sheet = h(".card.sheet", { hidden: true });
    this.bar = h(".bar");
    this.element = h(".prompt", { hidden: shell.seat == null }, this.sheet, this.bar);
  }

  update(view) {
    const { scene, asked, position } = view;
    const own = scene.private?.[this.shell.seat];
    const idle = this.#idleText(view);
    const key = `${position} ${asked} ${idle}`;
    // Leave an open menu alone when only something else on the page has changed.
    if (!own || this.shown === key) return;
    this.shown = key;
    const prompt = asked ? own.prompt : null;
    const legal = prompt?.legal ?? [];
    this.sheet.hidden = true;
    this.board.showTargets(this.#targets(legal.filter((move) => ON_BOARD.includes(move.kind))));
    show(
      this.bar,
      h(".row.hand", hand(own.hand), developmentCards(own.cards)),
      h(".ask", prompt?.text ?? h("span.muted", idle)),
      h(".row.moves", prompt && this.#buttons(prompt, own.hand)),
    );
  }

  #idleText({ over, waitingFor, isLive }) {
    if (over) return "The game is over.";
    if (waitingFor === undefined || waitingFor === this.shell.seat) return isLive ? "Waiting…" : "";
    return `Waiting for ${this.shell.names[waitingFor]} (seat ${waitingFor})…`;
  }

  #face(move) {
    const { kind, seat, resources = [], count } = move;
    if (seat != null)
      return [badge(seat), `${kind === "CONFIRM" ? "Trade with" : "Rob"} ${this.shell.names[seat]}`];
    if (kind === "BANK_TRADE") return [chip(resources[0], count), "→", chip(resources[1], 1)];
    return LABELS[kind] ?? (resources.length ? resources.map((resource) => chip(resource)) : move.text);
  }

  #button(move) {
    const attributes = {
      title: move.text,
      "data-reply": move.reply,
      onclick: () => this.shell.reply(move.reply),
    };
    return h(
      PRIMARY.includes(move.kind) ? "button.move.primary" : "button.move",
      attributes,
      this.#face(move),
    );
  }

  #buttons({ legal, offers }, cards) {
    const kinds = Map.groupBy(
      legal.filter((move) => !ON_BOARD.includes(move.kind)),
      (move) => move.kind,
    );
    const buttons = [...kinds].map(([kind, moves]) =>
      kind in MENUS
        ? h("button", { onclick: () => this.#choose(MENUS[kind], moves) }, `${MENUS[kind]}…`)
        : moves.map((move) => this.#button(move)),
    );
    return [buttons, offers > 0 && h("button", { onclick: () => this.#compose(cards) }, "Offer a trade…")];
  }

  #targets(moves) {
    const places = Map.groupBy(moves, (move) => (move.kind === "ROBBER" ? move.tile : move.reply));
    return [...places.values()].map((choices) => {
      const [first] = choices;
      if (choices.length === 1)
        return { ...first, label: first.text, act: () => this.shell.reply(first.reply) };
      return {
        tile: first.tile,
        label: `Move the robber to tile ${first.tile}`,
        act: () => this.#choose("Whom do you rob?", choices),
      };
    });
  }

  #open(title, ...content) {
    const close = h("button", { onclick: () => (this.sheet.hidden = true) }, "Close");
    show(this.sheet, h(".row", h("h2.grow", title), close), content);
    this.sheet.hidden = false;
  }

  #choose(title, moves) {
    const rows = Map.groupBy(moves, (move) => (move.resources?.length > 1 ? move.resources[0] : ""));
    this.#open(
      title,
      [...rows.values()].map((row) =>
        h(
          ".row",
          row.map((move) => this.#button(move)),
        ),
      ),
    );
  }

  #compose(cards) {
    const sides = { give: RESOURCES.map(() => 0), get: RESOURCES.map(() => 0) };
    const send = h("button.primary", "Send the offer");
    const objection = h(".bad", { role: "alert" });
    const stepper = (side, resource, index) => {
      const shown = h("span", chip(resource, 0));
      const change = (by) => () => {
        sides[side][index] = Math.max(
          0,
          Math.min(side === "give" ? cards[resource] : BANK_CARDS, sides[side][index] + by),
        );
        show(shown, chip(resource, sides[side][index]));
      };
      const button = (sign, word, by) =>
        h(
          "button",
          {
            "aria-label": `${titled(side.toUpperCase())} ${word} ${resource.toLowerCase()}`,
            onclick: change(by),
          },
          sign,
        );
      return h(".stepper", button("+", "more", 1), shown, button("−", "less", -1));
    };
    send.addEventListener("click", async () => {
      const refusal = await this.shell.reply(["OFFER", ...sides.give, ...sides.get].join(" "), {
        quietly: true,
      });
      // The referee quotes the line that it was sent, which this person has never seen.
      show(objection, refusal?.replace(/^.* is not legal: (.*)/, "This cannot be offered: $1."));
    });
    const row = (side) =>
      h(
        ".row.side",
        h("b", titled(side.toUpperCase())),
        RESOURCES.map((resource, index) => stepper(side, resource, index)),
      );
    this.#open("Offer a trade", row("give"), row("get"), objection, send);
  }
}
