// One session of the service. A reply comes for each message, in order, and between them the text that was read.

const PATIENCE_MS = 5000;
const CHARACTERS_PER_MS = 200; // a long message earns more patience

export const UNREACHABLE = "The service is not running. Your ink is safe.";

export class Connection {
  isSilent = false; // a reply is overdue
  #socket = new WebSocket(new URL("live", location.href).href.replace(/^http/, "ws"));
  #waiting = [];
  #timer;
  #onSilence;

  /** `onClose` is given the service's reason, if it has one. `onSilence` is called whenever `isSilent` changes. */
  constructor({ onClose = () => {}, onSilence = () => {}, onText = () => {} } = {}) {
    this.#onSilence = onSilence;
    this.opened = new Promise((resolve, reject) => {
      this.#socket.onopen = resolve;
      this.#socket.onclose = ({ reason }) => {
        clearTimeout(this.#timer);
        onClose(reason);
        reject(new Error(UNREACHABLE));
        const lost = new Error(reason || "The connection was lost. Your ink is safe.");
        for (const request of this.#waiting.splice(0)) request.reject(lost);
      };
    });
    this.#socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.type === "text") onText(message);
      else this.#receive(message);
    };
    this.#expectReply(0);
    this.opened.then(() => this.#heard()).catch(() => {});
  }

  get isOpen() {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  get isIdle() {
    return !this.#waiting.length;
  }

  /** Resolves to the reply, after those to all earlier messages. If that is an error, its `cause` is "refused". */
  request(message) {
    if (!this.isOpen) return Promise.reject(new Error(UNREACHABLE));
    const text = JSON.stringify(message);
    this.#socket.send(text);
    if (this.isIdle) this.#expectReply(text.length);
    const reply = new Promise((resolve, reject) => this.#waiting.push({ resolve, reject, size: text.length }));
    this.answered = reply.catch(() => {}); // all that was sent so far
    return reply;
  }

  close() {
    this.#socket.close();
  }

  #receive(reply) {
    const { resolve, reject } = this.#waiting.shift();
    if (reply.type === "error") reject(new Error(reply.message, { cause: "refused" }));
    else resolve(reply);
    this.#heard();
  }

  #heard() {
    clearTimeout(this.#timer);
    if (!this.isIdle) this.#expectReply(this.#waiting[0].size);
    if (this.isSilent) this.#setSilent(false);
  }

  #expectReply(size) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#setSilent(true), PATIENCE_MS + size / CHARACTERS_PER_MS);
  }

  #setSilent(isSilent) {
    this.isSilent = isSilent;
    this.#onSilence();
  }
}
