# What a client sends to keep one connection healthy: receipts for frames, so that the server does
# not pile them up in a proxy, and pings, which time the link and show when it has died.

const Godot = preload("engine.gd")
const BEAT_SECONDS = 1.0
const RECEIPT_SECONDS = 0.05

# Beats are counted, not timed, so that a game which was busy does not blame the link.
var silent_beats: int = 0

var _is_welcome: bool = false
var _wants_receipts: bool = false  # Only if the welcome says so; a version 1 server refuses them.
var _frames_read: int = 0
var _frames_reported: int = 0
var _next_receipt: float = 0.0
var _next_beat: float = 0.0
var _pinged_at: float = 0.0  # 0 while no ping is out.


func hear(message: Dictionary, clock) -> void:
	if message["type"] == "frame":
		_frames_read += 1
	elif message["type"] == "welcome":
		_is_welcome = true
		_wants_receipts = message.get("receipts", false)
		_next_beat = 0.0
	elif message["type"] == "pong" and str(message.get("id")) == "link" and _pinged_at > 0.0:
		clock.note_round_trip(Godot.now() - _pinged_at)
		_pinged_at = 0.0


func send_what_is_due(link) -> void:
	var now = Godot.now()
	if _wants_receipts and _frames_reported < _frames_read and now >= _next_receipt:
		_next_receipt = now + RECEIPT_SECONDS
		_frames_reported = _frames_read
		link.send({"type": "receipt", "frames": _frames_read})
	if now < _next_beat:
		return
	_next_beat = now + BEAT_SECONDS
	silent_beats = 1 if link.has_heard else silent_beats + 1
	link.has_heard = false
	if _is_welcome and _pinged_at == 0.0:
		_pinged_at = now
		link.send({"type": "ping", "id": "link", "link": true})
