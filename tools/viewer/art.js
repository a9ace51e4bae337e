// The address of each image that the game names. A server and `foliot export` put their own list in
// place of this file; see tools/art/art.h.

/** @type {Map<string, string>} */
export default new Map();
