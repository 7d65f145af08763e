// Where the match comes from: the page itself, or the server beside it. See arena/viewer/feed.py.

import { request } from "arena/dom.js";

// Steps that arrive meanwhile come in one answer, which leaves the cores to the bots.
const POLL_PAUSE_MS = 40;

function address(path, parameters) {
  const query = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(parameters)) query.set(name, value);
  return `${path}?${query}`;
}

function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

export async function* feeds() {
  const packed = document.getElementById("feed").textContent;
  let feed = await (packed ? unpack(packed) : request(address("feed", {})));
  yield feed;
  while (feed.cursor) {
    await new Promise((resolve) => setTimeout(resolve, POLL_PAUSE_MS));
    yield (feed = await request(address("feed", { after: feed.cursor })));
  }
}

/** Send a person's move at a position. The answer is why it was refused, or null. */
export const sendReply = (position, text) =>
  request(address("reply", { position }), { method: "POST", body: text });

/** Say that a match of a series has been watched to its end. */
export const sendWatched = (number) => request(address("watched", { number }), { method: "POST" });
