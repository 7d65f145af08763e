// The match page's entry: shows each feed, and starts afresh with each that does not continue the last.

import { h, show, showFailure } from "arena/dom.js";
import { Shell, showDamage } from "arena/shell.js";
import { Refusal, feeds, sendWatched } from "arena/source.js";

let shell = null;

function trouble(message) {
  if (shell) shell.setTrouble(message);
  else if (message) show(document.body, h(".card.failure", { role: "status" }, `${message} Trying again…`));
}

function take(feed) {
  if (feed.start !== undefined) return shell.take(feed);
  // Another run has taken the port, and this page has the wrong renderer for it.
  if (shell && shell.feed.record.result.game !== feed.record.result.game) return location.reload();
  shell?.close();
  shell = new Shell(feed, shell);
}

try {
  for await (const feed of feeds(trouble)) {
    take(feed);
    if (feed.live || !feed.cursor) continue;
    // Between two matches of a series, each page keeps the last position until it is done with it.
    await shell.series.done;
    await sendWatched(feed.series.number, trouble);
  }
} catch (error) {
  if (!(error instanceof Refusal)) showDamage(error);
  else if (shell) shell.stop(error.message);
  else showFailure(error.message);
}
