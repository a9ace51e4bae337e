# The GDScript add-on's witness. tests/e2e/witnesses.py says what one does.
extends SceneTree

const Godot = preload("res://addons/foliot/engine.gd")

var client = preload("res://addons/foliot/client.gd").new()
var changes = []
var radius = 0.0


func _initialize():
	var words = OS.get_environment("WITNESS").split(" ")
	radius = float(words[4])
	client.silence = float(words[3])
	for happening in ["frame_arrived", "appeared", "vanished", "effect"]:
		Godot.listen(client, happening, self, "on_" + happening)
	root.add_child(client)
	var view = {"radius": radius} if radius else "all"
	client.open(words[0], {"name": "Zoë", "rate": int(words[2]), "view": view})
	client.hold("move", Vector2(0, 1))
	VisualServer.viewport_set_active(root.get_viewport_rid(), false)
	Engine.target_fps = 50


func say(keys):
	printerr(to_json(keys))  # Unlike the standard output, it is not buffered.


func on_frame_arrived(world):
	var keys = {}
	for key in ["epoch", "tick", "entities", "zones", "shared", "outcome", "players", "events",
			"died", "personal", "you", "ack"]:
		keys[key] = world.get(key)
	var clock = client.clock
	say({"world": keys, "clock": [clock.round_trip, clock.delay(), clock.lead(), clock.server_tick()]})


func on_appeared(entity):
	changes.append(["appeared", entity["id"]])


func on_vanished(entity, died):
	changes.append(["died" if died else "left", entity["id"]])


func on_effect(event):
	changes.append(["effect", event["number"]])


func _idle(_seconds):
	var picture = client.picture
	if radius:
		var x = picture.entities.get(1, {"position": [0]})["position"][0]
		say({"picture": [picture.tick, x], "changes": changes})
	changes = []
	if client.status == "closed":
		say({"ended": client.failure["code"]})
	return client.status == "closed"
