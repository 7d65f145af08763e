// The list of matches in a folder or a database. See arena/viewer/record_server.py.

import { badge, figure, h, show, showFailure } from "arena/dom.js";
import { themeButton } from "arena/theme.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

async function request(url) {
  const answer = await fetch(url);
  if (!answer.ok) throw new Error(await answer.text());
  return answer.json();
}

function entrant({ seat, name, rank, score, fault }) {
  const parts = [badge(seat), h(rank === 1 ? "b" : "bdi", name), h("span.muted", figure(score))];
  return h("span.entrant", parts, fault && h("span.pill.bad", { title: fault.detail }, fault.kind));
}

function cells({ key, title, time, result, remark }) {
  const ranked = result?.players.toSorted((a, b) => a.rank - b.rank) ?? [];
  const about = [
    result?.game,
    result && `${result.turns} turns`,
    WHEN.format(time * 1000),
    !key && "no record kept",
  ];
  const name = key ? h("a", { href: `matches/${key}/` }, title) : title;
  return [
    h("td", h(".file", name), h("small.muted", about.filter(Boolean).join(" · "))),
    h("td", ranked.map(entrant), remark && h("span.bad.file", remark)),
  ];
}

function frame({ title, total, next }, rows) {
  document.title = `${title} · Arena`;
  const count = `${figure(total)} ${total === 1 ? "match" : "matches"} in ${title}`;
  const table = h(
    "table.stacking",
    h("thead", h("tr", h("th", "Match"), h("th", "Result"))),
    h("tbody", rows),
  );
  const pages = h(
    "p.row",
    location.search && h("a", { href: "." }, "Newest"),
    h("span.grow"),
    next !== null && h("a", { href: `?after=${next}` }, "Older"),
  );
  const content = rows.length ? table : h("p.muted", "There are no records here.");
  show(
    document.body,
    h(
      ".content",
      h("header.topbar", h("h1", "Arena"), h("span.muted.grow.cut", count), themeButton()),
      h(".card.scroll-x", content),
      pages,
    ),
  );
}

try {
  const listing = await request(`list${location.search}`);
  const rows = listing.rows.map((row) => h("tr", cells(row)));
  frame(listing, rows);
  for (const [index, row] of listing.rows.entries()) {
    if (row.result) continue;
    const summary = await request(`matches/${row.key}/summary`).catch((error) => ({ remark: error.message }));
    show(rows[index], cells({ ...row, ...summary }));
  }
} catch (error) {
  showFailure(error.message);
}
