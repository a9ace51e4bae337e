// Node has no WebSocket of its own before version 22. tests/viewer tries a browser's.
globalThis.WebSocket ??= require("ws");
