// The entry of an exported report, which holds several pages. The address says which one is shown:
// `?bot=NAME` for a bot's, `?match=N` for a match, and nothing for the first.

import { localise } from "live.js";

const asked = new URLSearchParams(location.search);
const byName = (kind) =>
  new Map([...document.querySelectorAll(`[data-${kind}]`)].map((each) => [each.dataset[kind], each]));
const pages = { bot: byName("bot"), match: byName("match") };
const held = (kind, name) => pages[kind].get(name);

/** Where a link of the served pages leads in this file, or null if the file lacks that page. */
function translated(href) {
  const url = new URL(href, "file:///");
  const [, match] = /^\/matches\/(\d+)\/$/.exec(url.pathname) ?? [];
  if (match) return held("match", match) ? `?match=${match}${url.hash}` : null;
  const isPlain = [...url.searchParams.keys()].every((name) => name === "bot" || name === "where");
  return isPlain && held("bot", url.searchParams.get("bot") ?? "") ? `${url.search || "?"}${url.hash}` : null;
}

function showResults() {
  document.getElementById("match-styles").remove();
  document.body.append((held("bot", asked.get("bot") ?? "") ?? held("bot", "")).content);
  for (const link of document.querySelectorAll("a[href]")) {
    const href = translated(link.getAttribute("href"));
    if (href) link.setAttribute("href", href);
    else link.removeAttribute("href");
  }
  localise(document);
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
}

const match = held("match", asked.get("match"));
if (match) {
  document.getElementById("results-styles").remove();
  match.id = "feed";
  await import("arena/viewer.js");
} else showResults();
