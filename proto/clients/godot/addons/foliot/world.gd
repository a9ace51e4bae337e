# What the client knows at one tick. Each frame makes a new one, and never changes an old one.
# Entities, players and events are the dictionaries of docs/protocol.md. JSON has only floats, so
# use int() on an id that comes from one of them.

var epoch: int = 0
var tick: float = 0.0  # It has a fraction in the picture.
var entities: Dictionary = {}  # By id.
var zones: Dictionary = {}
var shared: Dictionary = {}
var outcome = null  # Or "won" or "lost".
var players: Array = []
var events: Array = []  # Those that came with this frame.
var died: Array = []  # The ids that this frame removed because they are no longer in the world.
var personal: Dictionary = {}  # The vars that only this player sees; also in its entity's `vars`.
var you: int = 0  # The id of the player's entity, or 0.
var ack: int = -1  # The seq of the last input that was applied.


# The world after one more frame.
func after(frame: Dictionary):
	var world = get_script().new() if frame["full"] else _copy()
	world.epoch = int(frame["epoch"])
	world.ack = int(frame.get("ack", ack))
	world.you = 0 if frame.get("you", you) == null else int(frame.get("you", you))
	for key in ["tick", "zones", "shared", "outcome", "players", "events", "personal"]:
		if frame.has(key):
			world.set(key, frame[key])
	for id in frame.get("died", []):
		world.died.append(int(id))
	for id in frame["removed"]:
		world.entities.erase(int(id))
	for keys in frame["entities"]:
		var id = int(keys["id"])
		world.entities[id] = _merged(world.entities.get(id, {}), keys)
		world.entities[id]["id"] = id
	if world.personal.size() > 0 and world.entities.has(world.you):
		var own = world.entities[world.you]
		world.entities[world.you] = _merged(own, {"vars": _merged(own["vars"], world.personal)})
	return world


# This world, with its entities moved toward where they are in a later one. One that teleported or
# changed zone on the way stays put, so it is never drawn where it has not been.
func toward(later, at: float):
	var world = _copy()
	var share = (at - tick) / (later.tick - tick)
	world.tick = at
	for id in entities:
		var start = entities[id]
		var end = later.entities.get(id, start)
		if end["position"] == start["position"] or end.get("zone") != start.get("zone"):
			continue
		if end.get("teleported_at") == start.get("teleported_at"):
			var moved = []
			for axis in range(start["position"].size()):
				moved.append(lerp(start["position"][axis], end["position"][axis], share))
			world.entities[id] = _merged(start, {"position": moved})
	return world


func _copy():
	var world = get_script().new()
	for key in ["epoch", "tick", "zones", "shared", "outcome", "players", "personal", "you", "ack"]:
		world.set(key, get(key))
	world.entities = entities.duplicate()
	return world


static func _merged(old: Dictionary, changes: Dictionary) -> Dictionary:
	var merged = old.duplicate()
	for key in changes:
		merged[key] = changes[key]
	return merged
