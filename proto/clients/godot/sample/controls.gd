# Keys and the pointer, bound to a game's inputs as each input's `look` says.

const Godot = preload("../addons/foliot/engine.gd")
const WALKING_KEYS = ["KeyW", "KeyA", "KeyS", "KeyD", "ArrowUp", "ArrowLeft", "ArrowDown", "ArrowRight"]
const SIDEWAYS_KEYS = ["KeyA", "KeyD", "ArrowLeft", "ArrowRight"]
const SPARE_KEYS = ["Space", "KeyJ", "KeyK", "KeyL", "KeyU", "KeyI", "KeyO"]
const MOUSE_BUTTONS = {"Mouse0": 1, "Mouse1": 3, "Mouse2": 2}

var _bindings: Array = []


func bind(inputs: Dictionary) -> void:
	_bindings = []
	var spare = SPARE_KEYS.duplicate()
	var digits = 0
	for input in inputs:
		var about = inputs[input]
		var look = about["look"] if about.get("look") is Dictionary else {}
		var keys = look["keys"] if look.get("keys") is Array else []
		# Each option of an input is a button of its own.
		var options = about.get("options", [null])
		for i in range(options.size()):
			var own = keys
			if options[i] != null:
				digits += 1
				own = [keys[i]] if keys.size() == options.size() else ["Digit%d" % digits]
			elif keys.size() == 0 and about["type"] in ["vec", "number"]:
				own = WALKING_KEYS if about["type"] == "vec" else SIDEWAYS_KEYS
			elif keys.size() == 0:
				own = [spare.pop_front()]
			_bindings.append({
				"input": input, "type": about["type"], "keys": own, "label": options[i],
				"aim": str(look.get("aim", false)).to_lower(), "was_down": false,
				"power": look.get("power", about.get("max", 1.0)),
			})


func describe() -> String:
	var text = ""
	for binding in _bindings:
		text += "\n%s %s:" % [binding["input"], binding["label"]] if binding["label"] else "\n%s:" % binding["input"]
		for key in ["pointer"] if _follows_pointer(binding) else binding["keys"]:
			text += " " + _key_name(str(key))
	return text


# `hero` and `pointer` are places in the world.
func send(client, hero: Vector2, pointer: Vector2) -> void:
	for binding in _bindings:
		var aim = pointer if binding["aim"] == "point" else (pointer - hero).normalized() * binding["power"]
		var is_down = _held(binding, 0, 1) > 0.0
		match binding["type"]:
			"vec":
				var way = Vector2(_held(binding, 3, 4) - _held(binding, 1, 4), _held(binding, 2, 4) - _held(binding, 0, 4))
				client.hold(binding["input"], aim if _follows_pointer(binding) else way * binding["power"])
			"number":
				client.hold(binding["input"], (_held(binding, 1, 2) - _held(binding, 0, 2)) * binding["power"])
			"bool":
				client.hold(binding["input"], is_down)
			"signal":
				if is_down and not binding["was_down"]:
					var vector = aim if binding["aim"] != "false" else null
					client.send_signal(binding["input"], {"vector": vector, "label": binding["label"]})
		binding["was_down"] = is_down


func _follows_pointer(binding: Dictionary) -> bool:
	return binding["type"] == "vec" and binding["aim"] != "false"


# 1 if the key at this place in any group of the binding's keys is down. A vec's keys come in
# fours (up, left, down, right), and a number's in pairs (less, more).
func _held(binding: Dictionary, place: int, group: int) -> float:
	for i in range(place, binding["keys"].size(), group):
		var code = str(binding["keys"][i])
		if MOUSE_BUTTONS.has(code):
			if Input.is_mouse_button_pressed(MOUSE_BUTTONS[code]):
				return 1.0
		elif Input.is_key_pressed(Godot.key_code(_key_name(code))):
			return 1.0
	return 0.0


# Games name keys as browsers do: "KeyW", "ArrowUp", "ShiftLeft".
func _key_name(code: String) -> String:
	for prefix in ["Key", "Digit", "Arrow"]:
		if code.begins_with(prefix):
			return code.trim_prefix(prefix)
	return code.trim_suffix("Left").trim_suffix("Right")
