// What the page says about the match as a whole. "Live" is said only while the picture keeps up with it.

/** A `label` for the header; perhaps a `notice` over the picture, and the text of a `button` that goes to now. */
export function statusOf(feed, view, playback, trouble) {
  if (trouble) return { label: "Reconnecting…", notice: `${trouble} Trying again…` };
  if (feed.stopped) return { label: "Stopped", notice: feed.stopped };
  if (view.over) return { label: feed.series?.summary ? "Challenge over" : "Game over" };
  if (!feed.live) {
    const isUnfinished = view.atEnd && view.position > 0;
    return { label: isUnfinished ? "Unfinished" : feed.role ? "Replay" : "" };
  }
  if (view.asked) return { label: "Your move" };
  if (playback.keepsUp) return { label: "Live" };
  return {
    label: playback.playing ? "Behind" : "Paused",
    button: feed.asked ? "Your move: go to now" : "Go live",
  };
}
