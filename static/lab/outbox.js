// Sends a session's acts to the server one at a time, in order. Unacknowledged acts wait in localStorage, an item
// each, so that every tab can send them and no tab overwrites another's. The server stores each key once.

import { currentToken } from "../csrf.js";

const RETRY_INTERVAL_MS = 3000;
const REQUEST_TIMEOUT_MS = 30000;
const MAX_LISTED_ACTS = 5;

export class Outbox {
  #element;
  #onStatus;
  #flushPromise = null;
  #retryTimer = null;
  // Acts that localStorage refused, by their key.
  #unstoredActs = new Map();

  // `element` is labscore/outbox.html. `onStatus` receives each status that the server returns.
  constructor(element, onStatus = () => {}) {
    this.#element = element;
    this.#onStatus = onStatus;
    addEventListener("online", () => this.flush());
    addEventListener("beforeunload", (event) => this.#unstoredActs.size && event.preventDefault());
  }

  getPendingActs() {
    const acts = [...this.#unstoredActs.values()];
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.#element.dataset.storageKey));
      acts.push(...keys.map((key) => JSON.parse(localStorage.getItem(key))).filter(Boolean));
    } catch {
      // Storage is disabled, so every act is in memory.
    }
    return acts.sort((first, second) => first.time - second.time);
  }

  add(name, value) {
    const key = [...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join("");
    const act = { key, name, value, time: Math.max(Date.now(), (this.getPendingActs().at(-1)?.time ?? 0) + 1) };
    try {
      localStorage.setItem(this.#element.dataset.storageKey + key, JSON.stringify(act));
    } catch {
      this.#unstoredActs.set(key, act);
    }
    this.flush();
  }

  // Resolves to true once no act is pending, or to false at the first failure, which it shows and later retries.
  flush() {
    return (this.#flushPromise ??= this.#sendPendingActs().finally(() => (this.#flushPromise = null)));
  }

  // Fetches the status from `url` without sending an act.
  async refresh(url) {
    if (this.getPendingActs().length) return this.flush();
    const { status, failure } = await this.#request(url);
    if (status) this.#onStatus(status);
    if (status || failure === "signedOut") this.#showResult(status, failure);
  }

  showMessage(text) {
    const message = this.#element.querySelector(".outbox-message");
    // An unchanged alert must not be announced again at each retry.
    if (message.textContent !== text) message.textContent = text;
  }

  async #sendPendingActs() {
    clearTimeout(this.#retryTimer);
    // Another tab may have sent the acts that the last failure was about.
    if (this.#retryTimer && !this.getPendingActs().length) this.showMessage("");
    this.#retryTimer = null;
    for (let act; (act = this.getPendingActs()[0]); ) {
      const { key, name, value, time } = act;
      const fields = { key, name, value, delay: Math.max(0, Date.now() - time), csrfmiddlewaretoken: currentToken() };
      const { status, failure } = await this.#request(this.#element.dataset.actUrl, new URLSearchParams(fields));
      const isAcknowledged = status && !status.locked;
      if (isAcknowledged) this.#remove(key);
      if (status) this.#onStatus(status);
      this.#showResult(status, failure);
      if (!isAcknowledged) {
        this.#retryTimer = setTimeout(() => this.flush(), RETRY_INTERVAL_MS);
        return false;
      }
    }
    return true;
  }

  // Resolves to the server's `status`, or to a `failure` that names one of the element's messages.
  async #request(url, body) {
    try {
      const options = { headers: { "HX-Request": "true" }, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) };
      const reply = await fetch(url, { ...options, method: body ? "POST" : "GET", body });
      if ([200, 404, 409, 422].includes(reply.status)) return { status: await reply.json() };
      return { failure: [401, 403].includes(reply.status) ? "signedOut" : "serverError" };
    } catch {
      return { failure: "unreachable" };
    }
  }

  #showResult(status, failure) {
    const { dataset } = this.#element;
    const labels = this.getPendingActs().map(({ name, value }) => `${name.slice(name.indexOf(":") + 1)}: ${value}`);
    const listed = labels.slice(0, MAX_LISTED_ACTS).join("; ") + (labels.length > MAX_LISTED_ACTS ? "; …" : "");
    const unsent = status?.locked && labels.length ? ` ${dataset.unsent} ${listed}` : "";
    this.showMessage(failure ? dataset[failure] : (status.locked || status.refused || "") + unsent);
    this.#element.querySelector(".outbox-sign-in").hidden = failure !== "signedOut";
  }

  #remove(key) {
    if (!this.#unstoredActs.delete(key)) localStorage.removeItem(this.#element.dataset.storageKey + key);
  }
}
