// The viewer's entry: shows each feed, and starts afresh with each new match: the next of a series, or a replayed one.

import { Refusal, showFailure } from "arena/dom.js";
import { Shell, showDamage } from "arena/shell.js";
import { feeds } from "arena/source.js";

let shell = null;

function take(feed) {
  const continues = shell?.timeline.last === (feed.start ?? 0);
  if (continues && shell.feed.series?.number === feed.series?.number) return shell.take(feed);
  const speed = shell?.playback.speed ?? 1;
  const old = shell;
  old?.close();
  if (shell) history.replaceState(null, "", location.pathname + location.search);
  shell = new Shell(feed);
  shell.playback.speed = speed;
  if (!old || feed.series) return;
  shell.playback.seek(shell.timeline.endOf(old.timeline.outline[old.playback.position].turn));
  shell.playback.playing = old.playback.playing;
}

try {
  for await (const feed of feeds()) take(feed);
} catch (error) {
  if (!(error instanceof Refusal)) showDamage(error);
  else if (shell) shell.tell(error.message, 86400);
  else showFailure(error.message);
}
