/** A refusal by the server, with its `code`; or `disconnected`, or `bad_message`. */
export class FoliotError extends Error {
    /** @param {string} code @param {string} message */
    constructor(code: string, message: string);
    code: string;
}
export function damaged(): FoliotError;
