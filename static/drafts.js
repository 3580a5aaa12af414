// Saves a learner's answers as they type. What the server hasn't confirmed also stays in localStorage.
// The server merges tabs and devices: see tutormark/courses/drafts.py.

import { currentToken } from "./csrf.js";

const SAVE_DELAY = 700;
const RETRY_DELAY = 4000;
const REQUEST_TIMEOUT = 30000;

const form = document.getElementById("answers");
const status = document.getElementById("draft-status");
const messages = status.dataset;
const fields = [...form.querySelectorAll("textarea, fieldset[name]")];
for (const field of fields) if (field.elements) defineTextValue(field);
// What the server is known to hold. A field that it refused is never equal to this.
const savedTexts = new Map(fields.map((field) => [field, field.ariaInvalid ? null : field.defaultValue]));
const writer = crypto.getRandomValues(new Uint32Array(2)).join("-");
let sequence = 0;
let timer = null;
let isSaving = false;
let isSubmitting = false;

const getUnsavedFields = () => fields.filter((field) => field.value !== savedTexts.get(field));
const getVersionInput = (field) => form.elements[field.name.replace("answer_", "version_")];
const getKeyPrefix = (field) => `${form.dataset.draftUrl}${field.name}`;

// Gives a set of checkboxes the `value` and `defaultValue` of a text box: the selected letters.
function defineTextValue(fieldset) {
  const boxes = [...fieldset.elements].filter((box) => box.value);
  const joinLetters = (state) => boxes.filter((box) => box[state]).map((box) => box.value).sort().join("");
  Object.defineProperties(fieldset, {
    defaultValue: { get: () => joinLetters("defaultChecked") },
    value: { get: () => joinLetters("checked"), set: (text) => boxes.forEach((box) => (box.checked = text.includes(box.value))) },
  });
}

function showStatus(text, hasFailed = false) {
  status.textContent = text;
  status.classList.toggle("failed", hasFailed);
}

// Each tab has its own key, so that two offline tabs don't overwrite each other's copies.
// `isSubmitted` marks a copy that was posted with the form, for site.js.
function storeLocally(field) {
  const key = `${getKeyPrefix(field)} ${writer}`;
  try {
    const copy = { text: field.value, version: getVersionInput(field).value, isSubmitted: isSubmitting };
    if (field.value === savedTexts.get(field)) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(copy));
  } catch {
    // Storage is off or full. The server's copy and the warning on leaving remain.
  }
}

// The first local copy goes into the field. Any other is posted as a save of its own, which the server keeps.
function restoreLocalCopies(field) {
  const keys = Object.keys(localStorage).filter((key) => key.split(" ")[0] === getKeyPrefix(field));
  keys.forEach(async (key, index) => {
    const { text, version = "" } = JSON.parse(localStorage.getItem(key));
    const versionInput = getVersionInput(field);
    if (index === 0 && text !== field.value) {
      [field.value, versionInput.value] = [text, version];
      storeLocally(field);
    } else if (index > 0) {
      const body = new URLSearchParams({ csrfmiddlewaretoken: currentToken(), [field.name]: text, [versionInput.name]: version });
      if (!(await postDraft(body).catch(() => null))?.ok) return;
      scheduleSave(0);
    }
    localStorage.removeItem(key);
  });
}

function buildBody(changedFields) {
  return new URLSearchParams([
    ...Object.entries({ csrfmiddlewaretoken: currentToken(), paper: form.elements.paper.value, writer, sequence: ++sequence }),
    ...fields.map(getVersionInput).map((input) => [input.name, input.value]),
    ...changedFields.map((field) => [field.name, field.value]),
  ]);
}

function postDraft(body) {
  const options = { method: "POST", body, headers: { "HX-Request": "true" }, signal: AbortSignal.timeout(REQUEST_TIMEOUT) };
  return fetch(form.dataset.draftUrl, options);
}

function scheduleSave(delay) {
  timer ??= setTimeout(saveDrafts, delay);
}

// With nothing to save, it still fetches what other devices have saved.
async function saveDrafts() {
  timer = null;
  if (isSubmitting) return;
  if (isSaving) return scheduleSave(SAVE_DELAY);
  const sentTexts = new Map(fields.map((field) => [field, field.value]));
  const body = buildBody(getUnsavedFields());
  isSaving = true;
  try {
    const response = await postDraft(body);
    if ([401, 403].includes(response.status)) return retryLater(messages.signedOut);
    if (response.status === 404) return showStatus(messages.removed, true);
    const { refusal, answers, is_paper_changed: isPaperChanged } = await response.json();
    if (refusal) return showStatus(refusal, true);
    document.getElementById("paper-changed").hidden = !isPaperChanged;
    for (const field of fields) if (field.name in answers) applyReply(field, answers[field.name], sentTexts.get(field));
    if (getUnsavedFields().some((field) => field.value !== sentTexts.get(field))) scheduleSave(SAVE_DELAY);
    else if (!response.ok) showStatus(messages.refused, true);
    else if (form.elements.resolve) showStatus(messages.conflict, true);
    else if (fields.some((field) => body.has(field.name)) || status.textContent !== messages.initial) showStatus(messages.saved);
  } catch {
    // The request may have been stored, so these must be sent again even if the learner changes them back.
    for (const field of fields) if (body.has(field.name)) savedTexts.set(field, null);
    retryLater(messages.unreachable);
  } finally {
    isSaving = false;
  }
}

// `text` is present if the field should now hold something other than `sentText`. `version` is absent if the save was stale.
function applyReply(field, { error = "", text, version, choice_html: choiceHtml = "" }, sentText) {
  document.getElementById(`${field.id}_error`).textContent = error;
  field.classList.toggle("is-invalid", Boolean(error));
  const choice = document.getElementById(`${field.id}_choice`);
  if (choice.lastHtml !== choiceHtml) choice.innerHTML = choice.lastHtml = choiceHtml;
  if (error) return;
  if (text === undefined) {
    savedTexts.set(field, sentText);
  } else if (field.value === sentText) {
    field.value = text;
    savedTexts.set(field, field.value);
  } else {
    // The learner has typed since the request, over the old version.
    return;
  }
  if (version) getVersionInput(field).value = version;
  storeLocally(field);
}

function retryLater(reason) {
  showStatus(reason, true);
  scheduleSave(RETRY_DELAY);
}

form.addEventListener("input", ({ target }) => {
  isSubmitting = false;
  storeLocally(target.closest("fieldset[name]") ?? target);
  if (!status.classList.contains("failed")) showStatus(messages.saving);
  scheduleSave(SAVE_DELAY);
});

form.addEventListener("submit", (event) => {
  if (!navigator.onLine) {
    showStatus(messages.offline, true);
    return event.preventDefault();
  }
  const emptyCount = fields.filter((field) => !field.value.trim()).length;
  const question = emptyCount === 1 ? messages.oneEmpty : messages.manyEmpty.replace("#", emptyCount);
  const isResolution = event.submitter?.name === "resolve";
  if (emptyCount && !isSubmitting && !isResolution && !confirm(question)) return event.preventDefault();
  isSubmitting = true;
  fields.forEach(storeLocally);
  form.elements.csrfmiddlewaretoken.value = currentToken();
  form.elements.writer.value = writer;
  form.elements.sequence.value = ++sequence;
});

// Phones close pages without warning, and this is the last event that they reliably send.
document.addEventListener("visibilitychange", () => {
  if (isSubmitting) return;
  if (!document.hidden) scheduleSave(0);
  else if (getUnsavedFields().length) navigator.sendBeacon(form.dataset.draftUrl, buildBody(getUnsavedFields()));
});

addEventListener("beforeunload", (event) => {
  if (!isSubmitting && getUnsavedFields().length && status.classList.contains("failed")) event.preventDefault();
});

try {
  // The page before this one posted its fields, and the server has dealt with them.
  const savedWriter = new URLSearchParams(location.search).get("saved") ?? form.dataset.savedWriter;
  for (const key of Object.keys(localStorage)) if (savedWriter && key.endsWith(` ${savedWriter}`)) localStorage.removeItem(key);
  fields.forEach(restoreLocalCopies);
  fields.forEach(storeLocally);
} catch {
  // Storage is off, so there is nothing to restore.
}
if (getUnsavedFields().length || "hasPendingPaper" in form.dataset) scheduleSave(0);
