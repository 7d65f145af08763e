// Forms call the API, and the parts marked data-live keep up with the contest. The server makes all markup.

const REFRESH_MS = 2000;
const TIMES = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

// The viewer keeps the choice of light or dark here.
document.documentElement.dataset.theme = localStorage.getItem("arena-theme") ?? "";

function localise(root) {
  for (const time of root.querySelectorAll("time")) time.textContent = TIMES.format(new Date(time.dateTime));
  for (const place of root.querySelectorAll("[data-origin]")) place.textContent = location.origin;
  for (const input of root.querySelectorAll("[data-moment]:not([data-moment=''])")) {
    const moment = new Date(input.dataset.moment);
    input.value = new Date(moment - moment.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
  }
}

async function refresh() {
  const answer = await fetch(location.href).catch(() => null);
  if (!answer?.ok) return;
  const fresh = new DOMParser().parseFromString(await answer.text(), "text/html");
  localise(fresh);
  for (const part of document.querySelectorAll("[data-live]")) {
    const successor = fresh.getElementById(part.id);
    if (successor && !successor.isEqualNode(part)) part.replaceWith(successor);
  }
}

/** Somebody who is choosing a link by keyboard, copying text or reading an error keeps their page. */
const isInUse = () =>
  document.querySelector("[data-live] :focus-visible, [data-live] output:not(:empty)") ||
  !getSelection().isCollapsed;

function fieldValue({ name, type, value }) {
  if (name === "options") {
    const pairs = value.replace(/\s*=\s*/g, "=").split(/[\s,]+/).filter(Boolean);
    return Object.fromEntries(pairs.map((pair) => [pair.split("=")[0], pair.split("=")[1] ?? ""]));
  }
  if (value === "") return null;
  if (type === "datetime-local") return new Date(value).toISOString();
  return type === "number" ? Number(value) : value;
}

function payload(form) {
  const { sends, body, limit } = form.dataset;
  if (sends === "token") return { headers: { Authorization: `Bearer ${form.elements.token.value.trim()}` } };
  if (sends === "archive") {
    const [file] = form.elements.archive.files;
    if (file.size > limit) throw new Error(`the file is over the limit of ${limit / 2 ** 20} MiB`);
    return { body: file };
  }
  const fields = [...form.querySelectorAll("[name]")].map((field) => [field.name, fieldValue(field)]);
  return { body: body ?? JSON.stringify(Object.fromEntries(fields)), headers: { "Content-Type": "application/json" } };
}

const filled = (template, values) => template.replace(/{(\w+)}/g, (_, key) => encodeURIComponent(values[key]));

async function send(form) {
  const [method, path] = form.dataset.call.split(" ");
  const answer = await fetch(filled(path, Object.fromEntries(new FormData(form))), { method, ...payload(form) });
  const value = await answer.json().catch(() => ({}));
  if (!answer.ok) throw new Error(value.error ?? answer.statusText);
  if (form.dataset.then) location.assign(filled(form.dataset.then, value));
  else if (value.token) await showCredential(form, value);
  else location.reload();
}

async function showCredential(form, { entrant, token }) {
  const note = document.getElementById("credential");
  note.querySelector("b").textContent = entrant.name;
  note.querySelector("code").textContent = token;
  note.hidden = false;
  form.reset();
  await refresh();
}

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { target: form, submitter } = event;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
  const output = form.querySelector("output");
  output?.replaceChildren();
  submitter.disabled = true;
  await send(form).catch((error) => output?.replaceChildren(error.message));
  submitter.disabled = false;
});

localise(document);
for (;;) {
  await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
  if (!document.hidden && !isInUse()) await refresh();
}
