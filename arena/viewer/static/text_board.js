// The renderer for small games: the board in a fixed-width font, and a button for each legal move.
// arena/games/small/match.py describes the scene.

import { badge, figure, h, show } from "arena/dom.js";

const MOST_BUTTONS = 400;
const FEW_MOVES = 24;
const FONT_PIXELS = { least: 11, most: 34 };
// A fixed-width letter's width and a line's height, as shares of the font's size.
const LETTER = { width: 0.62, height: 1.25 };

function createPrompt(shell) {
  const input = h("input.grow", {
    "aria-label": "Your move",
    placeholder: "Type a move, or part of one",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  const [typing, buttons] = [h(".row", input, h("button.primary", "Play")), h(".legal-moves")];
  const form = h("form.prompt", { hidden: true }, typing, buttons);
  let moves = [];

  const matching = () => moves.filter((move) => move.toLowerCase().includes(input.value.trim().toLowerCase()));

  function play(move) {
    input.value = "";
    shell.reply(move);
  }

  function list() {
    const found = matching();
    show(
      buttons,
      found.slice(0, MOST_BUTTONS).map((move) => h("button", { type: "button", onclick: () => play(move) }, move)),
      found.length > MOST_BUTTONS && h("span.muted", `and ${figure(found.length - MOST_BUTTONS)} more`),
    );
  }

  input.addEventListener("input", list);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const found = matching();
    play(found.length === 1 ? found[0] : input.value);
  });

  function update({ scene, asked }) {
    const legal = (asked && scene.private?.[shell.seat]?.moves) || [];
    form.hidden = shell.seat == null;
    // A button that is replaced between press and release loses its click.
    if (legal.length === moves.length && legal.every((move, index) => move === moves[index])) return;
    moves = legal;
    typing.hidden = moves.length <= FEW_MOVES;
    list();
  }

  typing.hidden = true;
  return { form, update };
}

export function create(stage, shell) {
  const texts = h(".text-board");
  const prompt = createPrompt(shell);
  stage.append(texts, prompt.form);
  let [columns, rows] = [1, 1];

  function fit() {
    const size = Math.min(
      (texts.clientWidth - 32) / (columns * LETTER.width),
      (Math.max(texts.clientHeight, innerHeight > innerWidth ? 300 : 0) - 32) / (rows * LETTER.height),
    );
    texts.style.fontSize = `${Math.max(FONT_PIXELS.least, Math.min(FONT_PIXELS.most, Math.floor(size)))}px`;
  }
  const observer = new ResizeObserver(fit);
  observer.observe(stage);
  shell.signal.addEventListener("abort", () => observer.disconnect());

  function update(view) {
    const { board, private: seats = {} } = view.scene;
    const own = Object.entries(seats).filter(([, { text }]) => text);
    show(
      texts,
      board && h("pre", board),
      own.map(([seat, { text }]) =>
        h("section", h(".row.muted", badge(Number(seat)), `Only ${shell.names[seat]} sees`), h("pre", text)),
      ),
      !board && own.length === 0 && h(".muted", "Each seat sees only its own part of this game."),
    );
    prompt.update(view);
    // The letters only ever shrink, so that the board does not jump from move to move.
    const lines = [board, ...own.map(([, { text }]) => `\n${text}`)].join("\n").split("\n");
    rows = Math.max(rows, lines.length);
    columns = lines.reduce((most, line) => Math.max(most, line.length), columns);
    fit();
  }

  return { update };
}
