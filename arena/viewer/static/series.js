// A series of matches: the first bot's results so far, and the way on to the next match.

import { h, show } from "arena/dom.js";

const SECONDS_BETWEEN_MATCHES = 8;

function table(counts) {
  const cells = (tag, values) => values.map((value) => h(`${tag}.number`, value));
  return h(
    "table",
    h("thead", h("tr", h("th", "Against"), cells("th", ["Won", "Drawn", "Lost"]))),
    h(
      "tbody",
      counts.map(({ opponents, won, drawn, lost }) =>
        h("tr", h("td", opponents), cells("td", [won, drawn, lost])),
      ),
    ),
  );
}

/** `done` resolves when this page is ready for the next match. A person is never hurried. */
export function createSeries(isPerson, signal) {
  const [card, words] = [h("section.card.series", { hidden: true }), h("span")];
  const { promise: done, resolve } = Promise.withResolvers();
  let [timer, stays, isDone] = [null, isPerson, false];

  function stop(text) {
    clearTimeout(timer);
    timer = null;
    stay.hidden = true;
    show(words, text);
  }

  function goOn() {
    [isDone, next.hidden] = [true, true];
    stop("Waiting for the next match…");
    resolve();
  }

  function countDown(seconds) {
    if (seconds === 0) return goOn();
    show(words, `The next match starts in ${seconds} s`);
    stay.hidden = false;
    timer = setTimeout(countDown, 1000, seconds - 1);
  }

  function remain() {
    stays = true;
    stop();
  }

  const stay = h("button", { onclick: remain, hidden: true }, "Stay here");
  const next = h("button.primary", { onclick: goOn }, "Next match");
  const bar = h(".card.row.next-match", { hidden: true }, words, stay, next);
  signal.addEventListener("abort", () => clearTimeout(timer));

  function update(series, over) {
    if (!series) return;
    const { bot, number, total, more, before, after, summary } = series;
    card.hidden = false;
    show(
      card,
      h("h3.cut", `Match ${number}${total ? ` of ${total}` : ""} · ${bot}`),
      table(over ? after : before),
    );
    if (over) bar.hidden = false;
    if (over && !more) show(bar, h("b", summary));
    else if (over && !stays && !isDone && timer === null) countDown(SECONDS_BETWEEN_MATCHES);
    else if (!over && timer !== null) remain(); // somebody has gone back to look
  }

  return { card, bar, update, done };
}
