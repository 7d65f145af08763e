// Telling and asking. Both lie outside the parts that refresh, so that neither is wiped.

const NOTICE_MS = 6000;
const notice = document.getElementById("notice");
const dialog = document.getElementById("confirm");
let timer;

/** Show a notice, or none for empty text. One that `stays` waits to be dismissed. */
export function tell(text, { isBad = false, stays = isBad } = {}) {
  clearTimeout(timer);
  notice.hidden = !text;
  notice.classList.toggle("bad", isBad);
  notice.firstChild.textContent = text;
  if (!stays) timer = setTimeout(() => (notice.hidden = true), NOTICE_MS);
}

/** Say what an action will do, and resolve to whether it is still wanted. */
export function ask(effect, action) {
  dialog.querySelector("#question").textContent = effect;
  dialog.querySelector(".primary").textContent = action;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

notice.lastChild.onclick = () => tell("");
for (const button of dialog.querySelectorAll("button")) button.onclick = () => dialog.close(button.value);
