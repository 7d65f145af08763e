// Keeps a page of results up to date. The server makes all markup: each element with an id and `data-live`
// is swapped for its successor in a fresh copy of the page.

const [SHORTEST_PAUSE_MS, LONGEST_PAUSE_MS] = [2000, 15_000];
const PATIENCE_MS = 30_000;
const TIMES = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

// The match page keeps the choice of light or dark here. A browser may refuse any touch of storage.
try {
  document.documentElement.dataset.theme = localStorage.getItem("arena-theme") ?? "";
} catch {}

/** Write each time under `root` in the reader's own zone and style. */
export function localise(root) {
  for (const time of root.querySelectorAll("time")) time.textContent = TIMES.format(new Date(time.dateTime));
}

function sayOffline(isOffline) {
  if (!isOffline) return document.getElementById("offline")?.remove();
  if (document.getElementById("offline")) return;
  const text = "The server cannot be reached, so this page is not up to date. Trying again…";
  document.body.append(
    Object.assign(document.createElement("p"), { id: "offline", role: "status", textContent: text }),
  );
}

/** Somebody who is using a field, choosing a link by keyboard or copying text keeps that part as it is. */
const isInUse = (part) =>
  part.querySelector(":focus-visible, :is(input, select, textarea):focus") ||
  (!getSelection().isCollapsed && getSelection().containsNode(part, true));

function swap(part, successor) {
  const scrolled = [...part.querySelectorAll(".scroll-x")].map((box) => [box.scrollLeft, box.scrollTop]);
  part.replaceWith(successor);
  successor
    .querySelectorAll(".scroll-x")
    .forEach((box, index) => box.scrollTo(...(scrolled[index] ?? [0, 0])));
}

/** Fetch the page again. `prepare(root)` is given the fresh copy. With `force`, parts in use go too. */
export async function refresh({ prepare = localise, force = false } = {}) {
  const text = await fetch(location.href, { signal: AbortSignal.timeout(PATIENCE_MS) })
    .then((answer) => (answer.ok ? answer.text() : answer.status < 500 ? "" : null))
    .catch(() => null);
  sayOffline(text === null);
  if (!text) return;
  const fresh = new DOMParser().parseFromString(text, "text/html");
  prepare(fresh);
  for (const part of document.querySelectorAll("[data-live]")) {
    const successor = fresh.getElementById(part.id);
    if (successor && !successor.isEqualNode(part) && (force || !isInUse(part))) swap(part, successor);
  }
}

/** Refresh for ever. A page that is slow to make is asked for less often, which leaves the cores to the bots. */
export async function keepUp(prepare = localise) {
  prepare(document);
  for (let took = 0; ;) {
    // `data-partial` marks a part that the server sent before it had all of it.
    const isPartial = document.querySelector("[data-partial]") && !document.getElementById("offline");
    const pause = isPartial ? 100 : Math.min(LONGEST_PAUSE_MS, Math.max(SHORTEST_PAUSE_MS, 10 * took));
    await new Promise((resolve) => setTimeout(resolve, pause));
    const started = performance.now();
    if (!document.hidden) await refresh({ prepare });
    took = performance.now() - started;
  }
}

function applyFilters(event) {
  const form = event.target.closest(".filters");
  if (!form) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  location.search = new URLSearchParams([...new FormData(form)].filter(([, value]) => value.trim()));
}

document.addEventListener("change", applyFilters);
document.addEventListener("submit", applyFilters);
// After Back, a browser shows the menus as they were left, which is not what the address says.
addEventListener("pageshow", () => document.querySelector(".filters")?.reset());
