// A slow network, for feeling how a game plays from far away.

/** A WebSocket class whose messages are late in both directions. @param {number} ms For each way. */
export function delayedSocket(ms) {
  return class extends WebSocket {
    /** @param {Parameters<WebSocket["send"]>[0]} data */
    send(data) {
      setTimeout(() => this.readyState === WebSocket.OPEN && super.send(data), ms);
    }

    close() {
      setTimeout(() => super.close(), ms);
    }

    /** @param {(event: MessageEvent) => void} listener */
    set onmessage(listener) {
      this.addEventListener("message", (event) => setTimeout(listener, ms, event));
    }

    /** Late too, or it would overtake the error that explains it. @param {(event: CloseEvent) => void} listener */
    set onclose(listener) {
      this.addEventListener("close", (event) => setTimeout(listener, ms, event));
    }
  };
}
