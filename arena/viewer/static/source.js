// Where the match comes from: the page itself, or the server beside it. See arena/viewer/feed.py.

// Steps that arrive meanwhile come in one answer, which leaves the cores to the bots.
const POLL_PAUSE_MS = 40;
const RETRY_PAUSES_MS = [250, 500, 1000, 2000, 3000];
// The server answers within 25 s, with or without news. Past this, the connection has died unnoticed.
const PATIENCE_MS = 32_000;
const UNREACHABLE = "The arena cannot be reached.";

/** An answer that will be the same if asked for again. It has the server's own words. */
export class Refusal extends Error {}

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** The answer's JSON. Throws a `Refusal`, or another error for what may pass. */
async function request(path, parameters, options) {
  const query = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(parameters)) query.set(name, value);
  const life = new AbortController();
  const abort = () => life.abort();
  let timer = setTimeout(abort, PATIENCE_MS);
  // A long record on a slow line takes as long as it needs, provided that it keeps coming.
  const watchdog = new TransformStream({
    transform(chunk, sink) {
      clearTimeout(timer);
      timer = setTimeout(abort, PATIENCE_MS);
      sink.enqueue(chunk);
    },
  });
  // A request from before the network went away may never be answered.
  addEventListener("online", abort, { signal: life.signal });
  let answer, text;
  try {
    answer = await fetch(`${path}?${query}`, { ...options, signal: life.signal });
    text = await new Response(answer.body.pipeThrough(watchdog)).text();
  } catch {
    throw new Error(UNREACHABLE);
  } finally {
    clearTimeout(timer);
    abort();
  }
  if (answer.ok) return JSON.parse(text);
  // An answer in any other form than plain text is a proxy's.
  const isOurs = answer.headers.get("Content-Type")?.startsWith("text/plain");
  if (answer.status >= 500 || [408, 409, 429].includes(answer.status))
    throw new Error(isOurs ? text : UNREACHABLE);
  throw new Refusal(isOurs ? text : `The server answered ${answer.status} ${answer.statusText}.`);
}

/** Make the request that `call` gives until it is answered. `trouble` is told of each failure, and then null. */
async function persist(trouble, call) {
  for (let failures = 0; ; failures++) {
    try {
      const answer = await request(...call(failures));
      trouble(null);
      return answer;
    } catch (error) {
      if (error instanceof Refusal) throw error;
      trouble(error instanceof SyntaxError ? UNREACHABLE : error.message);
      await pause(RETRY_PAUSES_MS[failures] ?? RETRY_PAUSES_MS.at(-1));
    }
  }
}

/** Each feed in turn. The next is not asked for until the last has been dealt with. */
export async function* feeds(trouble) {
  const packed = document.getElementById("feed").textContent;
  let feed = await (packed ? unpack(packed) : persist(trouble, () => ["feed", {}]));
  yield feed;
  while (feed.cursor) {
    await pause(POLL_PAUSE_MS);
    // After a failure the answer must not wait for news, or the page could not say that it is back.
    const call = (failures) => ["feed", { after: failures ? `${feed.cursor}-again` : feed.cursor }];
    yield (feed = await persist(trouble, call));
  }
}

/** Send a person's move at a position. The answer is why it was refused, or null. */
export const sendReply = (position, text) =>
  request("reply", { position }, { method: "POST", body: text }).catch((error) =>
    error instanceof Refusal ? error.message : `${UNREACHABLE} If the move does not appear, make it again.`,
  );

/** Say that a match of a series has been watched to its end. */
export const sendWatched = (number, trouble) =>
  persist(trouble, () => ["watched", { number }, { method: "POST" }]);
