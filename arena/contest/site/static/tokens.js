// The tokens that were issued from this tab. The server keeps only hashes, so these are the only copies.

import { ask } from "./dialogs.js";

const KEY = "arena-tokens";
const panel = document.getElementById("tokens");
const tokens = new Map(stored(() => JSON.parse(sessionStorage.getItem(KEY))));

/** A browser may refuse any touch of storage. The tokens then last as long as the page. */
function stored(use) {
  try {
    return use();
  } catch {}
}

export function showTokens() {
  stored(() => sessionStorage.setItem(KEY, JSON.stringify([...tokens])));
  const warning = "Signing out forgets the new tokens on the Organise page, and they cannot be shown again.";
  document.querySelector("#sign-out button")?.setAttribute("data-confirm", tokens.size ? warning : "");
  if (!panel) return;
  panel.hidden = !tokens.size;
  const body = panel.querySelector("tbody");
  body.replaceChildren();
  for (const [name, token] of tokens) {
    const row = body.insertRow(0);
    Object.assign(row.insertCell(), { textContent: name, className: "name" });
    row.insertCell().append(Object.assign(document.createElement("code"), { textContent: token }));
  }
}

/** Keep the tokens in an answer of the API, and drop one that it says is revoked. */
export function noteTokens(answer) {
  const issued = answer.credentials ?? (answer.token ? [answer] : []);
  for (const { entrant, token } of issued) {
    tokens.delete(entrant.name);
    tokens.set(entrant.name, token);
  }
  if (answer.has_token === false) tokens.delete(answer.name);
  showTokens();
  if (issued.length) panel.scrollIntoView({ block: "nearest" });
}

export function forgetTokens() {
  tokens.clear();
  showTokens();
}

function download() {
  // The apostrophe keeps a spreadsheet from taking a name for a formula, and the BOM says that it is UTF-8.
  const cell = (text) => `"${text.replace(/^[=+\-@]/, "'$&").replaceAll('"', '""')}"`;
  const rows = [["name", "token", "site"], ...[...tokens].map((pair) => [...pair, location.origin])];
  const file = new Blob(["\ufeff", ...rows.map((row) => `${row.map(cell).join(",")}\r\n`)], { type: "text/csv" });
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: "tokens.csv" }).click();
}

if (panel) {
  panel.querySelector("[name=download]").onclick = download;
  panel.querySelector("[name=forget]").onclick = async () => {
    if (await ask("These tokens go on working, but cannot be shown again.", "Forget")) forgetTokens();
  };
}
