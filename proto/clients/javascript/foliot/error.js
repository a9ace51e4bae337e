/** A refusal by the server, with its `code`; or `disconnected`, or `bad_message`. */
export class FoliotError extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.name = "FoliotError";
    this.code = code;
  }
}

export const damaged = () => new FoliotError("bad_message", "the server sent a damaged message");
