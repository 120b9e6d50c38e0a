// The socket, which reopens by itself.

const REPLACED = 4001;

export class Link {
  #socket;
  #failures = 0;

  // The listener has opened(), received(message) and closed(replaced).
  constructor(listener) {
    this.listener = listener;
    this.open();
  }

  // Any socket that there was is given up, and its seat with it.
  open() {
    this.#socket?.close();
    const url = new URL("ws", location.href);
    url.protocol = url.protocol.replace("http", "ws");
    const socket = (this.#socket = new WebSocket(url));
    const ifCurrent = (work) => (event) => socket === this.#socket && work(event);
    socket.onopen = ifCurrent(() => {
      this.#failures = 0;
      this.listener.opened();
    });
    socket.onmessage = ifCurrent((event) => this.listener.received(JSON.parse(event.data)));
    socket.onclose = ifCurrent((event) => {
      this.listener.closed(event.code === REPLACED);
      if (event.code !== REPLACED) setTimeout(ifCurrent(() => this.open()), Math.min(250 * 2 ** this.#failures++, 4000));
    });
  }

  send(type, fields = {}) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify({ type, ...fields }));
    else this.listener.received({ type: "Error", message: "there is no connection just now, so that was not sent" });
  }
}
