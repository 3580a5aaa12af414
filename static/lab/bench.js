// The bench and the tablet. The server does all the scoring: this sends each act, and draws what comes back.

import { Outbox } from "./outbox.js";

// Arrow keys turn a knob a notch at a time. It is sent where it comes to rest.
const REST = 350;
const POLL_INTERVAL_MS = 4000;
const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

const byId = (id) => document.getElementById(id);
const form = byId("controls");
const controls = [...form.querySelectorAll(".control")];
const outbox = new Outbox(document.querySelector(".outbox"), draw);
// The value that each control shows, by its name.
const shownValues = new Map();
let turning = null;
let began = 0;
let eventCount = 0;
// When Finish was first pressed while moves could not be sent.
let finishTime = null;

function set(name, value, except = null) {
  shownValues.set(name, String(value));
  for (const input of controls.find((control) => control.dataset.name === name).elements) {
    if (input.type === "radio") input.checked = input.value === String(value);
    else if (input !== except) input.value = value;
  }
}

function draw(status) {
  // A poll's reply can be overtaken by that of a later act.
  if (status.eventCount < eventCount) return;
  form.inert = Boolean(status.locked);
  if (!status.values) return;
  eventCount = status.eventCount;
  const ahead = [...(status.locked ? [] : outbox.getPendingActs()), ...(turning ? [turning] : [])].map(({ name, value }) => [name, value]);
  const inHand = document.activeElement.dataset.inHand ? document.activeElement : null;
  for (const [name, value] of Object.entries({ ...status.values, ...Object.fromEntries(ahead) })) {
    if (name !== inHand?.name) set(name, value);
  }
  form.dispatchEvent(new Event("moved"));
  began = performance.now() - 1000 * status.seconds;
  if (status.instruction) instruct(status.instruction);
  if (!("completion" in status)) return;
  // Rounded down, so that 100% means everything.
  byId("completion").textContent = `${Math.floor(status.completion + 1e-6)}%`;
  byId("progress").value = status.completion;
  byId("penalty").textContent = status.penalty;
  tick();
}

function tick() {
  const seconds = Math.floor((performance.now() - began) / 1000);
  byId("clock").textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

function instruct({ text, hint, name, done, isConfirmation }) {
  byId("progress").value = done;
  if (byId("instruction").textContent === text && byId("hint").textContent === hint) return;
  byId("instruction").textContent = text;
  byId("hint").textContent = hint;
  for (const control of controls) {
    control.disabled = control.dataset.name !== name;
    control.classList.toggle("current", !control.disabled);
  }
  const next = form.querySelector(isConfirmation ? ".current .confirm" : ".current :checked, .current [type=range]") ?? byId("finish").querySelector("button");
  next.focus({ preventScroll: true });
  next.scrollIntoView({ block: "nearest" });
  speak();
}

function speak() {
  window.speechSynthesis?.cancel();
  if (byId("speak").ariaPressed !== "true") return;
  speechSynthesis.speak(new SpeechSynthesisUtterance(`${byId("instruction").textContent}. ${byId("hint").textContent}`));
}

function rest() {
  if (!turning) return;
  clearTimeout(turning.timer);
  const { name, value } = turning;
  turning = null;
  sendAct(name, value);
}

function sendAct(name, value) {
  finishTime = null;
  form.querySelector(".confirmed")?.classList.remove("confirmed");
  outbox.add(name, value);
}

const refreshStatus = () => document.hidden || outbox.refresh(byId("bench").dataset.statusUrl);

// A move to the value that a control already has confirms it. So does choosing the chosen option again.
form.addEventListener("click", ({ target }) => {
  const control = target.closest(".confirmable");
  if (!control) return;
  const { name } = control.dataset;
  if (!target.matches(".confirm") && !(target.type === "radio" && target.value === shownValues.get(name))) return;
  rest();
  sendAct(name, shownValues.get(name));
  control.querySelector(".confirm").classList.add("confirmed");
});

form.addEventListener("input", ({ target }) => {
  if (target.type !== "radio") target.dataset.inHand = "yes";
  if (target.validity.valid) set(target.name, target.value, target);
  form.dispatchEvent(new Event("moved"));
});

form.addEventListener("change", ({ target }) => {
  delete target.dataset.inHand;
  if (!target.validity.valid) return outbox.showMessage(`${target.closest("fieldset").firstElementChild.textContent}: ${target.validationMessage}`);
  if (turning?.name !== target.name) rest();
  clearTimeout(turning?.timer);
  turning = { name: target.name, value: target.value, timer: setTimeout(rest, REST) };
  if (target.type === "radio") rest();
});

// Arrow keys would choose every option on the way, and each is a move that can cost points. So they only point.
form.addEventListener("keydown", (event) => {
  const options = [...event.target.closest(".segments")?.querySelectorAll("input") ?? []];
  if (options.length < 3 || !(event.key in ARROWS)) return;
  event.preventDefault();
  options.at((options.indexOf(event.target) + ARROWS[event.key]) % options.length).focus();
});

form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("pagehide", rest);

byId("finish").addEventListener("submit", async (event) => {
  rest();
  byId("finish").elements.delay.value = finishTime ? Date.now() - finishTime : "";
  if (form.inert || !outbox.getPendingActs().length) return;
  event.preventDefault();
  finishTime ??= Date.now();
  const isSent = await outbox.flush();
  document.querySelector(".outbox-notice").hidden = isSent || form.inert;
  if (!isSent) return;
  // A form ignores a request to submit that comes while its own submit event is still being handled.
  setTimeout(() => byId("finish").requestSubmit());
});

if (byId("speak")) {
  byId("speak").hidden = !window.speechSynthesis;
  byId("speak").addEventListener("click", ({ target }) => {
    target.ariaPressed = String(target.ariaPressed !== "true");
    speak();
  });
}

const initialStatus = JSON.parse(byId("status").textContent);
draw(initialStatus);
outbox.showMessage(initialStatus.locked);
if (byId("clock")) setInterval(tick, 1000);
outbox.flush();

// Another tab, or a second tutor, may have moved a control.
addEventListener("focus", refreshStatus);
document.addEventListener("visibilitychange", refreshStatus);
if (byId("bench").dataset.source === "observed") setInterval(refreshStatus, POLL_INTERVAL_MS);
