// Sends each form to the API. These attributes of a form say how:
//
//   data-call     the method and path. A {name} in the path is that field's value.
//   data-body     JSON to send. Without it, and without data-sends, the fields are sent as JSON.
//   data-sends    "token" for the token field as a bearer token; "file" for the file, or else the text field.
//   data-stored   the settings that the form shows. Only those that were edited are sent.
//   data-fresh    the page is brought up to date before anything is asked.
//   data-done     a notice for success. A {name} in it, or in data-then, is taken from the answer.
//   data-then     where to go afterwards, or "reload". Otherwise the page is brought up to date.
//
// The button, or a box that is ticked, may have data-confirm: the effect, which must be agreed to first.

import { ask, tell } from "./dialogs.js";
import { forgetTokens, noteTokens } from "./tokens.js";

const PATIENCE_MS = 150_000;
const UNREACHABLE = "The server cannot be reached, so this may not have been done. Look before you try again.";

/** An error whose message is meant for people. */
class Refusal extends Error {}

function fieldValue({ name, type, value, checked }) {
  if (name === "options") {
    const pairs = value.replace(/\s*=\s*/g, "=").split(/[\s,]+/).filter(Boolean);
    return Object.fromEntries(pairs.map((pair) => [pair.split("=")[0], pair.split("=")[1] ?? ""]));
  }
  if (name === "seats" && type === "text") return value.split(",").map(Number);
  if (type === "checkbox") return checked;
  if (value === "") return null;
  if (type === "datetime-local") return new Date(value).toISOString();
  return type === "number" ? Number(value) : value;
}

const isEdited = (field) =>
  field.type === "select-one" ? !field.selectedOptions[0].defaultSelected : field.value !== field.defaultValue;

function values(form) {
  const stored = JSON.parse(form.dataset.stored ?? "null");
  const body = stored ? { expected: {} } : {};
  for (const field of form.querySelectorAll("[name]")) {
    if (stored && !isEdited(field)) continue;
    if (stored) body.expected[field.name] = stored[field.name];
    const isList = "list" in field.dataset;
    body[field.name] = isList ? new FormData(form).getAll(field.name).filter(Boolean) : fieldValue(field);
  }
  return body;
}

async function contents(form) {
  const [file] = form.elements.file.files;
  const text = form.elements.text?.value ?? "";
  if (!file) return text;
  if (text.trim()) throw new Refusal("Paste the names or choose a file, but not both.");
  const { limit } = form.dataset;
  if (file.size > limit) {
    throw new Refusal(`The file is over the limit of ${limit / 2 ** 20} MiB: leave out what is not needed.`);
  }
  return file.arrayBuffer().catch(() => {
    throw new Refusal("The file has changed or moved since you chose it: choose it again.");
  });
}

async function payload(form) {
  const { sends, body } = form.dataset;
  if (sends === "file") return { body: await contents(form) };
  if (sends === "token") {
    const token = form.elements.token.value.trim();
    if (!/^[!-~]+$/.test(token)) throw new Refusal("That is not a token: copy it again.");
    return { headers: { Authorization: `Bearer ${token}` } };
  }
  return { body: body ?? JSON.stringify(values(form)), headers: { "Content-Type": "application/json" } };
}

const filled = (template, valueOf) => template.replace(/{(\w+)}/g, (whole, key) => valueOf(key) ?? whole);

/** For an answer that is not the API's own, as when a reverse proxy speaks. */
function explain(status) {
  if (status === 413) return "The server in front of the contest refuses a file of this size: tell the organiser.";
  if (status === 403) return "The contest does not know itself by this address: its proxy must pass on the Host header.";
  return status < 500 ? `The server refused this, with status ${status}.` : UNREACHABLE;
}

async function send(form, request) {
  const [method, path] = form.dataset.call.split(" ");
  const inPath = (field) => encodeURIComponent(field.files?.[0].name ?? fieldValue(field));
  const address = filled(path, (key) => inPath(form.elements[key]));
  const answer = await fetch(address, { method, signal: AbortSignal.timeout(PATIENCE_MS), ...request });
  if (answer.ok) return answer.status === 204 ? {} : answer.json();
  const { error } = await answer.json().catch(() => ({}));
  if (answer.status === 401 && !form.elements.token) throw new Refusal("Your token no longer works: sign in again.");
  throw new Refusal(error ? `Not done: ${error}.` : explain(answer.status));
}

function summarise({ credentials, existing }) {
  const kept = existing.length ? ` In already, with their old tokens: ${existing.join(", ")}.` : "";
  return `${credentials.length} new ${credentials.length === 1 ? "token" : "tokens"}.${kept}`;
}

async function conclude(form, answer, update) {
  const { then, done = "" } = form.dataset;
  const notice = answer.existing ? summarise(answer) : filled(done, (key) => answer[key]);
  if (form.id === "sign-out") forgetTokens();
  if (then === "reload") {
    history.replaceState({ notice }, "");
    return location.reload();
  }
  if (then) return location.assign(filled(then, (key) => encodeURIComponent(answer[key])));
  form.reset();
  noteTokens(answer);
  tell(notice, { stays: answer.existing?.length });
  await update();
}

async function submit(form, update) {
  const output = form.querySelector("output");
  output?.replaceChildren();
  if ("fresh" in form.dataset) await update();
  const button = form.querySelector("button");
  const effect = form.querySelector("button[data-confirm], :checked[data-confirm]")?.dataset.confirm;
  if (!button) return;
  try {
    // What is sent is what the question was about, whatever a refresh brings meanwhile.
    const request = await payload(form);
    if (effect && !(await ask(effect, button.textContent))) return;
    button.disabled = true;
    await conclude(form, await send(form, request), update);
  } catch (error) {
    const message = error instanceof Refusal ? error.message : UNREACHABLE;
    if (output) output.textContent = message;
    else tell(message, { isBad: true });
  } finally {
    button.disabled = false;
  }
}

/** `update` brings the page up to date. */
export function handleForms(update) {
  document.addEventListener("submit", (event) => {
    event.preventDefault();
    submit(event.target, update);
  });
}
