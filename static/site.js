// Small behaviours that any page can ask for with a data attribute.

// Long enough for a double click, and short enough that a form whose sending was stopped works again.
const BUSY = 4000;
const words = document.body.dataset;

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post") return;
  if (form.ariaBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) return event.preventDefault();
  form.ariaBusy = "true";
  setTimeout(() => (form.ariaBusy = null), BUSY);
});

document.addEventListener("change", ({ target }) => {
  if ("submits" in target.dataset) target.form.requestSubmit();
  if ("refreshes" in target.dataset) target.form.requestSubmit(target.form.elements.refresh);
});

document.addEventListener("click", async ({ target }) => {
  if (target.dataset.copy) await copy(target);
  if (target.dataset.addRow) addRow(target.dataset.addRow);
  if ("prints" in target.dataset) print();
});

// A file that is too large is refused before it spends minutes on its way.
document.addEventListener("change", ({ target }) => {
  const most = Number(target.dataset.mostBytes);
  if (!most) return;
  const tooLarge = target.files[0]?.size > most;
  target.setCustomValidity(tooLarge ? words.tooLarge.replace("{size}", most / 2 ** 20) : "");
  target.reportValidity();
});

// A menu closes when the pointer or the focus goes elsewhere, and on Escape.
for (const type of ["click", "focusin"]) {
  document.addEventListener(type, ({ target }) => {
    for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
  });
}
document.addEventListener("keydown", ({ key }) => {
  const menu = document.querySelector(".menu[open]");
  if (key !== "Escape" || !menu) return;
  menu.open = false;
  menu.querySelector("summary").focus();
});

// Paper can't be clicked open.
addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("details[data-printed]")) details.open = true;
});

async function copy(button) {
  try {
    await navigator.clipboard.writeText(button.dataset.copy);
    button.textContent = words.copied;
  } catch {
    // Browsers offer the clipboard only on HTTPS and localhost.
    prompt(words.copyByHand, button.dataset.copy);
  }
}

// One more form in the Django formset with this prefix.
function addRow(prefix) {
  const total = document.getElementById(`id_${prefix}-TOTAL_FORMS`);
  const template = document.getElementById(`${prefix}-template`);
  template.insertAdjacentHTML("beforebegin", template.innerHTML.replaceAll("__prefix__", total.value++));
  template.previousElementSibling.querySelector("textarea, input:not([type=hidden], [type=checkbox])").focus();
}

// Shows the local copies (see drafts.js) of a submitted attempt. A copy is deleted unseen only if it has `isSubmitted`
// and the server acknowledged its writer in `data-forget-draft`: the flag alone is also set by a request that failed.
try {
  const getDraftKeys = (prefix) => Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  for (const notice of document.querySelectorAll("[data-unsent-draft]")) {
    const button = notice.querySelector("button");
    for (const key of getDraftKeys(notice.dataset.unsentDraft)) {
      const { text: textContent, isSubmitted } = JSON.parse(localStorage.getItem(key));
      if (isSubmitted && key.endsWith(` ${notice.dataset.forgetDraft}`)) {
        localStorage.removeItem(key);
        continue;
      }
      button.before(Object.assign(document.createElement("p"), { className: "comment as-written", dir: "auto", textContent }));
      notice.hidden = false;
    }
    button.addEventListener("click", () => {
      for (const key of getDraftKeys(notice.dataset.unsentDraft)) localStorage.removeItem(key);
      notice.hidden = true;
    });
  }
} catch {
  // Storage is off, as it may be in an LMS's frame, so nothing was kept.
}
