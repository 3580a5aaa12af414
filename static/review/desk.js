// The review page: its running score, its comments, and what happens when a save fails.

import { currentToken } from "../csrf.js";
import { forgetDraft, keepDraft, restoreDraft } from "./draft.js";
import { followTicks } from "./evidence.js";

const connection = document.getElementById("connection");
const decision = () => document.getElementById("decision");

function showDecision(form) {
  // In millionths, as weights are stored, so that the sum is exact and rounds as the server's does.
  const exact = (figure) => BigInt(Math.round(figure * 1e6));
  const fullMarks = exact(form.dataset.fullMarks);
  const weights = [...form.querySelectorAll("[name=present]:checked")].map((box) => exact(box.dataset.weight)).filter(Boolean);
  const weight = weights.reduce((sum, addend) => sum + addend, 0n);
  const maxScore = 100 * Math.min(1, weights.length / form.dataset.minConceptCount);
  const score = Math.min(maxScore, Number((weight * 20000n + fullMarks) / (2n * fullMarks)) / 100);
  const figure = Number(form.elements.override?.value || score).toLocaleString(document.documentElement.lang);
  for (const output of form.querySelectorAll(".score")) output.value = `${figure}%`;
  followTicks(form);
}

function receiveCard() {
  connection.hidden = true;
  const form = decision();
  if (!form) return;
  if ("unsaved" in form.dataset) keepDraft(form);
  else restoreDraft(form);
  showDecision(form);
}

function addComment(text) {
  const box = document.getElementById("id_comment");
  if (!box.value.includes(text)) box.value = `${box.value.trim()}\n${text}`.trim();
  box.dispatchEvent(new Event("input", { bubbles: true }));
  document.getElementById("answer").focus();
}

document.addEventListener("input", ({ target }) => {
  if (target.form?.id !== "decision") return;
  keepDraft(target.form);
  showDecision(target.form);
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("#desk button");
  if (!button) return;
  // The second half of a double click would land on the next answer.
  if (event.detail > 1) return event.preventDefault();
  if (button.matches(".saved-comment")) addComment(button.textContent);
  const field = button.dataset.focus && document.querySelector(button.dataset.focus);
  field?.closest("details")?.setAttribute("open", "");
  field?.focus();
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const sender = detail.requestConfig.elt;
  if (detail.isError) return;
  if (sender.id === "decision") forgetDraft(sender);
  if (sender.matches(".remove-comment")) document.getElementById("id_comment").focus();
});

document.addEventListener("htmx:afterSwap", ({ target }) => target.id === "desk" && receiveCard());

document.addEventListener("htmx:afterSettle", () => document.querySelector("#desk .is-invalid")?.focus());

document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.verb === "post") detail.parameters.csrfmiddlewaretoken = currentToken();
});

for (const name of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
  document.addEventListener(name, ({ detail }) => {
    if ("background" in detail.requestConfig.elt.dataset) return;
    const fault = [401, 403].includes(detail.xhr.status) ? "signed-out" : "lost";
    for (const words of connection.children) words.hidden = words.dataset.fault !== fault;
    connection.hidden = false;
    connection.scrollIntoView({ block: "nearest" });
  });
}

receiveCard();
