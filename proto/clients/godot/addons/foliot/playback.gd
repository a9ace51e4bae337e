# Plays frames back at an even pace, however unevenly they arrive.

const GameWorld = preload("world.gd")
const FRAMES_KEPT = 64

var _frames: Array = []
var _events: Array = []  # Those that the picture has yet to reach.
var _last_event: float = 0.0
var _tick: float = 0.0
var _reached = GameWorld.new()  # The frame that the picture is in.
var _reported = _reached  # The one that it was in when changes() was last called.


func add(frame) -> void:
	if _frames.size() > 0 and _frames.back().epoch != frame.epoch:
		_frames = []
		_events = []
		_last_event = 0.0
	while _frames.size() > 0 and _frames.back().tick >= frame.tick:
		_frames.pop_back()
	if _frames.size() == 0:
		_tick = frame.tick
	_frames.append(frame)
	for event in frame.events:
		if event["number"] > _last_event:  # A frame may come again after resuming.
			event["tick"] = event.get("tick", frame.tick)  # A version 1 server gives none.
			_events.append(event)
			_last_event = event["number"]
	if _frames.size() > FRAMES_KEPT:
		_take_events(_frames.pop_front().tick)


# Moves on by some ticks' worth of time, keeping about `delay` ticks behind the newest frame.
func sample(ticks: float, delay: float):
	if _frames.size() == 0:
		return _reached
	# It runs faster when it trails by more than the delay, and slower when by less. It never stops,
	# so it reaches the last tick of a world that has been paused.
	var newest = _frames.back().tick
	var wanted = _tick + ticks * (0.8 + 0.2 * (newest - _tick) / delay) if delay > 0.0 else newest
	_tick = clamp(wanted, _frames[0].tick, newest)
	var at = _frames.size() - 1
	while _frames[at].tick > _tick:
		at -= 1
	_reached = _frames[at]
	return _reached if at == _frames.size() - 1 else _reached.toward(_frames[at + 1], _tick)


# What the picture has reached since this was last called. `vanished` holds [entity, died] pairs.
func changes() -> Dictionary:
	var found = {"vanished": [], "appeared": [], "effects": _take_events(_tick)}
	if _reached == _reported:
		return found
	var is_cut = _reached.epoch != _reported.epoch  # Ids mean other entities in another epoch.
	var died = {}
	for frame in _frames:
		if not is_cut and frame.tick > _reported.tick and frame.tick <= _tick:
			for id in frame.died:
				died[id] = true
	for id in _reported.entities:
		if is_cut or not _reached.entities.has(id):
			found["vanished"].append([_reported.entities[id], died.has(id)])
	for id in _reached.entities:
		if is_cut or not _reported.entities.has(id):
			found["appeared"].append(_reached.entities[id])
	_reported = _reached
	return found


func _take_events(tick: float) -> Array:
	var taken = []
	while _events.size() > 0 and _events[0]["tick"] <= tick:
		taken.append(_events.pop_front())
	return taken
