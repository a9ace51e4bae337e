# A client for the foliot game server. Add it to a scene, call open(), and draw `picture`.
# It keeps its world up to date, and comes back after a dropped connection.
extends Node

signal welcomed(welcome)  # First, after resuming, and after a reload.
signal frame_arrived(world)
signal event_arrived(event)  # As its frame arrives.
signal message_arrived(message)  # Every one, such as the reply to an operator's request.
signal status_changed(status)
signal failed(code, message)  # A refusal, or why it closed.
signal appeared(entity)  # It is in the picture for the first time.
signal vanished(entity, died)  # It no longer is. If it has not died, it left the view.
signal effect(event)  # The picture has reached the event's tick.

const Godot = preload("engine.gd")
const Clock = preload("clock.gd")
const GameWorld = preload("world.gd")
const Link = preload("link.gd")
const Playback = preload("playback.gd")
const Pulse = preload("pulse.gd")

const PASSING_ERRORS = ["bad_input", "failed", "timeout"]  # The game goes on after these.
const FRAME_KEYS = ["epoch", "tick", "full", "entities", "removed"]

var patience: float = 60.0  # Seconds to keep trying after a dropped connection.
var silence: float = 4.0  # Seconds without a message after which the link is dead; 0 for never.
var delay: float = -1.0  # Seconds by which the picture trails. Below 0, it adapts to the link.

var status: String = "closed"  # Or "connecting", "open" or "reconnecting".
var failure: Dictionary = {}  # Why it closed, as {code, message}, unless it was told to.
var room_state: String = "running"  # Or what the latest `room` message said, such as "paused".
var welcome: Dictionary = {}
var game: Dictionary = {}
var world = GameWorld.new()  # As of the newest frame.
var picture = world  # The world to draw: a little behind, and interpolated.
var clock = Clock.new()

var _url: String = ""
var _hello: Dictionary = {}
var _link = null
var _pulse = null
var _playback = Playback.new()
var _held: Dictionary = {}
var _held_seqs: Dictionary = {}
var _seq: int = 0
var _is_fresh: bool = true  # No frame has come since the last welcome.
var _refusal: Dictionary = {}  # The last message, if it was an error that ends the game.
var _dropped_at: float = 0.0
var _retry_at: float = 0.0
var _random = RandomNumberGenerator.new()


# Starts to connect to a tcp://, ws:// or wss:// address. A node connects once; make another for the
# next match. `hello` may have a role, name, room, token, resume, rate and view.
func open(url: String, hello: Dictionary = {}) -> void:
	_url = url
	_hello = {"type": "hello", "protocol": 1, "role": "player", "receipts": true, "notices": true}
	for key in hello:
		_hello[key] = hello[key]
	_random.randomize()
	_dial()
	_become("connecting")


# Sets a held input to a bool, a number, a Vector2 or a Vector3. It is sent when it changes, and
# again whenever the server may have forgotten it. Returns the seq that `world.ack` will reach.
func hold(input: String, value) -> int:
	value = _plain(value)
	if not _held.has(input) or typeof(_held[input]) != typeof(value) or _held[input] != value:
		_held[input] = value
		_held_seqs[input] = _send_input({"set": {input: value}})
	return _held_seqs[input]


# Sends a signal; `more` may have a value, vector, label and tick. One that is sent while
# reconnecting is dropped, since it would come late.
func send_signal(input: String, more: Dictionary = {}) -> int:
	var keys = {"signal": input}
	for key in more:
		keys[key] = _plain(more[key])
	return _send_input(keys)


# Sends any message, if the client is open.
func send(message: Dictionary) -> void:
	if status == "open":
		_link.send(message)


# Gives up the player's place at once, and closes. After close() it is kept for a while.
func leave() -> void:
	send({"type": "leave"})
	close()


func close() -> void:
	_hang_up()
	_become("closed")


func _exit_tree() -> void:
	close()


func _process(seconds: float) -> void:
	_poll()
	var tick_rate = welcome.get("tick_rate", 1.0)
	var trail = delay if delay >= 0.0 else clock.delay()
	picture = _playback.sample(seconds * tick_rate, trail * tick_rate)
	var changes = _playback.changes()
	for pair in changes["vanished"]:
		emit_signal("vanished", pair[0], pair[1])
	for entity in changes["appeared"]:
		emit_signal("appeared", entity)
	for event in changes["effects"]:
		emit_signal("effect", event)


static func _plain(value):
	if value is Vector2:
		return [value.x, value.y]
	return [value.x, value.y, value.z] if value is Vector3 else value


func _send_input(keys: Dictionary) -> int:
	_seq += 1
	keys["type"] = "input"
	keys["seq"] = _seq
	send(keys)
	return _seq


func _dial() -> void:
	_link = Link.new()
	_pulse = Pulse.new()
	_link.open(_url)
	_link.send(_hello)


func _poll() -> void:
	if _link == null:
		if status == "reconnecting" and Godot.now() >= _retry_at:
			_dial()
		return
	for text in _link.receive():
		_hear(Godot.from_json(text))
		if _link == null:
			return
	_pulse.send_what_is_due(_link)
	if _link.problem != "":
		_recover(_link.problem)
	elif status != "connecting" and silence > 0.0 and _pulse.silent_beats > silence:
		_recover("the server has stopped answering")


func _hear(message) -> void:
	var type = message.get("type") if message is Dictionary else null
	if not (type is String) or (type == "frame" and not message.has_all(FRAME_KEYS)):
		_give_up("bad_message", "the server sent a damaged message")
		return
	_refusal = {}
	_pulse.hear(message, clock)
	match type:
		"welcome":
			_hear_welcome(message)
		"frame":
			_hear_frame(message)
		"room":
			room_state = message["state"]
		"error":
			if not message.has("id") and not PASSING_ERRORS.has(message["code"]):
				_refusal = message
			emit_signal("failed", message["code"], message["message"])
	emit_signal("message_arrived", message)


func _hear_welcome(message: Dictionary) -> void:
	welcome = message
	game = message.get("game", {})  # An operator's welcome has none.
	_hello["resume"] = message.get("resume", _hello.get("resume"))
	_is_fresh = true
	var tick_rate = message.get("tick_rate", 1.0)
	clock.set_rates(tick_rate, _hello.get("rate", tick_rate))
	if status != "open":
		room_state = "running"  # A notice follows if it is not.
	_become("open")
	emit_signal("welcomed", welcome)


func _hear_frame(frame: Dictionary) -> void:
	var before = world
	world = before.after(frame)
	_seq = int(max(_seq, world.ack))  # An earlier client's, after `resume`.
	if world.you != 0 and (_is_fresh or world.you != before.you or world.epoch != before.epoch):
		# One a message, so that a bad one spoils no other. A reload may have taken some away.
		for input in _held:
			if game["inputs"].has(input):
				_send_input({"set": {input: _held[input]}})
	_is_fresh = false
	clock.note_frame(world, Godot.now())
	_playback.add(world)
	emit_signal("frame_arrived", world)
	for event in world.events:
		emit_signal("event_arrived", event)


func _recover(problem: String) -> void:
	var now = Godot.now()
	if status == "open":
		_dropped_at = now
	if _refusal.size() > 0:
		failure = {"code": _refusal["code"], "message": _refusal["message"]}
		close()
	elif status == "connecting" or now - _dropped_at >= patience:
		_give_up("disconnected", problem)
	else:
		_hang_up()
		# Spread out, so that a server's clients do not all come back in the same instant.
		_retry_at = now + min(0.05 + (now - _dropped_at) / 2.0, 2.0) * (0.5 + _random.randf())
		_become("reconnecting")


func _give_up(code: String, message: String) -> void:
	failure = {"code": code, "message": message}
	close()
	emit_signal("failed", code, message)


func _hang_up() -> void:
	if _link != null:
		_link.close()
	_link = null


func _become(next: String) -> void:
	if status != next:
		status = next
		emit_signal("status_changed", status)
