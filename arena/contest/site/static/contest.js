// The entry of the contest's pages. The server makes all markup, and live.js keeps it up to date.

import { tell } from "./dialogs.js";
import { keepUp, localise, refresh } from "./live.js";
import { handleForms } from "./forms.js";
import { showTokens } from "./tokens.js";

function prepare(root) {
  localise(root);
  // The page of a match that waits gives way to the viewer.
  if (root.querySelector("[data-begun]")) location.replace("./");
}

for (const place of document.querySelectorAll("[data-origin]")) place.textContent = location.origin;
for (const input of document.querySelectorAll("[data-moment]:not([data-moment=''])")) {
  const moment = new Date(input.dataset.moment);
  input.defaultValue = new Date(moment - moment.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}
handleForms(() => refresh({ prepare, force: true }));
showTokens();
tell(history.state?.notice ?? "");
history.replaceState(null, "");
if (document.querySelector("[data-still]")) prepare(document);
else await keepUp(prepare);
