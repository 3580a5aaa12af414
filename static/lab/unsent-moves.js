// Sends the bench moves that still wait in this browser: when the page opens, and before the answers are submitted.

import { Outbox } from "./outbox.js";

const outboxes = [...document.querySelectorAll(".outbox")].map((element) => ({ element, outbox: new Outbox(element) }));
const form = outboxes[0].element.closest("form");
// The elements of the outboxes whose moves the learner chose to submit without.
const skippedElements = new Set();
let submitter = null;
let isFlushing = false;

const getBlockingOutboxes = () => outboxes.filter(({ element, outbox }) => !skippedElements.has(element) && outbox.getPendingActs().length);

function showFailure({ element }) {
  const button = element.querySelector(".outbox-skip");
  const notice = element.querySelector(".outbox-notice");
  notice.hidden = button.hidden = false;
  notice.focus();
  element.scrollIntoView({ block: "center" });
}

// Capturing on the document runs this before the form's own listeners, which then see only the repeated event.
document.addEventListener(
  "submit",
  async (event) => {
    if (event.target !== form || !getBlockingOutboxes().length) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (isFlushing) return;
    submitter = event.submitter;
    isFlushing = true;
    await Promise.all(getBlockingOutboxes().map(({ outbox }) => outbox.flush()));
    isFlushing = false;
    if (getBlockingOutboxes().length) return getBlockingOutboxes().reverse().forEach(showFailure);
    // A form ignores requestSubmit while its own submit event is still being dispatched.
    setTimeout(() => form.requestSubmit(submitter));
  },
  { capture: true },
);

for (const { element, outbox } of outboxes) {
  element.querySelector(".outbox-skip").addEventListener("click", () => {
    skippedElements.add(element);
    form.requestSubmit(submitter);
  });
  outbox.flush();
}
