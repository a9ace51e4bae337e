/**
 * Sets a key that the game chose, which may be `__proto__`.
 * @param {any} map @param {string} key @param {unknown} value
 */
export function put(map: any, key: string, value: unknown): void;
export const fromUtf8: TextDecoder;
export function unpack(bytes: Uint8Array): any;
