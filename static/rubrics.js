// The rubric editor: puts drafted concepts and learners' statements into the form. Nothing here saves it.

const editor = document.querySelector(".rubric-editor");
const rows = () => [...editor.querySelectorAll(".rubric-row")];
const field = (row, name) => row.querySelector(`[name$="-${name}"]`);
const spaced = (text) => text.trim().split(/\s+/).join(" ");

function fill(input, value) {
  input.value = value;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

// Takes the first row that is empty, and holds no saved concept that the tutor has just cleared.
function addConcept(words, weight) {
  const isFree = (row) => !field(row, "text").value.trim() && !field(row, "concept").value;
  if (!rows().some(isFree)) editor.querySelector("[data-add-row]").click();
  const row = rows().find(isFree);
  field(row, "weight").value = weight;
  fill(field(row, "text"), words);
  return row;
}

// Gives the box that has the words.
function take(words, { take: role, concept }) {
  if (role === "wording") {
    const box = field(rows().find((row) => field(row, "concept").value === concept), "other_wordings");
    box.closest("details").open = true;
    fill(box, `${box.value.trim()}\n${words}`.trim());
    return box;
  }
  const row = addConcept(words, 1);
  if (role === "misconception") field(row, "is_misconception").checked = row.querySelector("details").open = true;
  return field(row, "text");
}

editor.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-take]");
  if (!button) return;
  const statement = button.closest("[data-words]");
  take(statement.dataset.words, button.dataset).focus();
  button.parentElement.textContent = statement.dataset.taken;
});

editor.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target.id !== "drafted") return;
  // A language model's draft can arrive while the tutor types elsewhere, and adding a row moves the focus.
  const activeInput = document.activeElement.closest("input, textarea");
  const drafted = [...target.querySelectorAll("[data-words]")];
  const [first] = drafted.map(({ dataset }) => addConcept(dataset.words, dataset.weight));
  const stated = target.querySelector("[data-rule]")?.dataset;
  if (stated) {
    editor.querySelector(`[name=rule][value=${stated.rule}]`).checked = true;
    editor.querySelector("[name=full_marks]").value = stated.fullMarks;
  }
  if (first) (activeInput ?? field(first, "text")).focus();
});

editor.addEventListener("input", ({ target }) => {
  editor.querySelector(".trial-outcome")?.classList.add("is-outdated");
  const note = target.name.endsWith("-text") && target.closest(".rubric-row").querySelector("[data-saved-words]");
  if (note) note.hidden = ["", spaced(note.dataset.savedWords)].includes(spaced(target.value));
});

// A reply that says what is on show already is dropped, or a screen reader would repeat it at every poll.
editor.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const isPoll = detail.requestConfig.verb === "get";
  if (isPoll && detail.serverResponse === detail.target.lastReply) detail.shouldSwap = false;
  detail.target.lastReply = detail.serverResponse;
  // An ended sign-in answers with the sign-in page.
  if (!detail.xhr.responseURL.endsWith(detail.requestConfig.path)) {
    detail.shouldSwap = false;
    sayFailed(detail.target);
  }
});

for (const name of ["htmx:sendError", "htmx:responseError", "htmx:timeout"]) {
  editor.addEventListener(name, ({ detail }) => sayFailed(detail.target));
}

function sayFailed(place) {
  if (place.role === "status") place.textContent = editor.dataset.failed;
}
