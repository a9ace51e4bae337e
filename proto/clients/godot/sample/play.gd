# Plays any game in two dimensions, drawn from its welcome as boxes and circles. FOLIOT_URL says
# where the server is, and FOLIOT_NAME, FOLIOT_ROOM and FOLIOT_TOKEN go into the hello.
extends Node2D

const Godot = preload("../addons/foliot/engine.gd")
const Controls = preload("controls.gd")

const USUAL_HEIGHT = 720.0  # A game's `look.scale` is for a window this high.
const HERO_PIXELS = 20.0
const RING_SECONDS = 0.3
const NIGHT = Color("#10141c")
const STONE = Color("#4a5468")
const REGION = Color(0.3, 0.6, 1.0, 0.25)
const PORTAL = Color(0.7, 0.4, 1.0, 0.6)
const LIFE = Color("#5fd068")

var _client
var _controls = Controls.new()
var _hero = Vector2()
var _camera = Transform2D()
var _rings: Array = []  # Where events and deaths were, with their ages.


func _ready() -> void:
	_client = $Client
	Godot.listen(_client, "welcomed", self, "_on_welcomed")
	Godot.listen(_client, "effect", self, "_add_ring")
	Godot.listen(_client, "vanished", self, "_on_vanished")
	var hello = {}
	for key in ["name", "room", "token"]:
		if OS.has_environment("FOLIOT_" + key.to_upper()):
			hello[key] = OS.get_environment("FOLIOT_" + key.to_upper())
	var url = OS.get_environment("FOLIOT_URL")
	_client.open(url if url != "" else "tcp://127.0.0.1:7777", hello)


func _process(seconds: float) -> void:
	if _client.status == "open" and _client.game["dimensions"] == 2:
		_controls.send(_client, _hero, _camera.affine_inverse() * get_local_mouse_position())
	for ring in _rings:
		ring["age"] += seconds / RING_SECONDS
	while _rings.size() > 0 and _rings[0]["age"] >= 1.0:
		_rings.pop_front()
	$Text.text = _headline() + _controls.describe()
	Godot.redraw(self)


func _on_welcomed(welcome: Dictionary) -> void:
	_controls.bind(welcome["game"]["inputs"])


func _on_vanished(entity: Dictionary, died: bool) -> void:
	if died and entity["health"] != null:
		_add_ring(entity)


func _add_ring(source: Dictionary) -> void:
	_rings.append({"at": _point(source["position"]), "age": 0.0})


func _headline() -> String:
	if _client.status != "open":
		return _client.failure.get("message", _client.status)
	if _client.game["dimensions"] != 2:
		return "This scene plays only games in two dimensions."
	if _client.picture.outcome != null:
		return "You " + _client.picture.outcome
	return _client.game["name"] if _client.room_state == "running" else _client.room_state


func _draw() -> void:
	var game = _client.game
	draw_rect(get_viewport_rect(), _color(_look(game).get("background"), NIGHT))
	if game.size() == 0:
		return
	var entities = _client.picture.entities
	if entities.has(_client.picture.you):
		_hero = _point(entities[_client.picture.you]["position"])
	# A player is sent only its own room, so any entity tells which that is.
	var zone = game["zones"].get(entities.values()[0].get("zone"), {}) if entities.size() > 0 else {}
	var level = zone if zone.has("bounds") else game["world"]
	_aim_camera(game, level)
	draw_set_transform_matrix(_camera)
	_draw_level(level)
	for entity in entities.values():
		_draw_entity(entity, game["kinds"].get(entity["kind"], {}))
	for ring in _rings:
		draw_circle(ring["at"], ring["age"] * 20.0 / _camera.x.x, Color(1, 1, 1, 0.5 - ring["age"] / 2.0))


func _aim_camera(game: Dictionary, level: Dictionary) -> void:
	var window = get_viewport_rect().size
	var hero_size = game["kinds"].get(game.get("player"), {}).get("size", [HERO_PIXELS])
	var zoom = HERO_PIXELS / hero_size[0]
	if _look(game).get("scale") is float:
		zoom = _look(game)["scale"] * window.y / USUAL_HEIGHT
	var center = _hero
	if level.has("bounds"):
		var bounds = _rect(level["bounds"])
		for axis in range(2):
			var reach = min(window[axis] / zoom, bounds.size[axis]) / 2.0
			center[axis] = clamp(center[axis], bounds.position[axis] + reach, bounds.end[axis] - reach)
	_camera = Transform2D(Vector2(zoom, 0), Vector2(0, zoom), window / 2.0 - center * zoom)


func _draw_level(level: Dictionary) -> void:
	if level.has("bounds"):
		draw_rect(_rect(level["bounds"]), Color(1, 1, 1, 0.04))
	for boxes in level.get("regions", {}).values():
		for box in boxes:
			draw_rect(_rect(box), REGION)
	for box in level.get("portals", []):
		draw_rect(_rect(box), PORTAL)
	for solid in level["solids"]:
		var box = _rect(solid)
		var foot = Vector2(box.position.x, box.end.y)
		match solid.get("type"):
			"rising":
				draw_colored_polygon([foot, box.end, Vector2(box.end.x, box.position.y)], STONE)
			"falling":
				draw_colored_polygon([foot, box.end, box.position], STONE)
			"one_way":
				draw_rect(Rect2(box.position, Vector2(box.size.x, min(box.size.y, 4.0 / _camera.x.x))), STONE)
			_:
				draw_rect(box, STONE)


func _draw_entity(entity: Dictionary, kind: Dictionary) -> void:
	var look = _look(kind)
	if str(look.get("shape")) == "none":
		return
	var at = _point(entity["position"])
	var pixel = 1.0 / _camera.x.x
	var color = _color(look.get("color"), Color("#d0d4dc"))
	if kind.get("solid", false) and not entity.get("solid", true):
		color.a = 0.25  # A door that is open.
	var box = entity.get("size", kind.get("size"))
	var half = _point(box) / 2.0 if box != null else Vector2(6, 6) * pixel
	if look.get("radius") is float:
		half = Vector2(look["radius"], look["radius"])
	if box == null or look.has("radius"):
		draw_circle(at, half.x, color)
	else:
		draw_rect(Rect2(at - half, half * 2.0), color)
	var most = entity.get("max_health", kind.get("health"))
	if most != null and entity["health"] < most:
		var bar = Rect2(at + Vector2(-14.0 * pixel, -half.y - 8.0 * pixel), Vector2(28, 3) * pixel)
		draw_rect(bar, STONE)
		draw_rect(Rect2(bar.position, bar.size * Vector2(max(entity["health"], 0.0) / most, 1)), LIFE)


static func _look(thing: Dictionary) -> Dictionary:
	return thing["look"] if thing.get("look") is Dictionary else {}


static func _color(text, otherwise: Color) -> Color:
	return Color(text) if text is String and text.is_valid_html_color() else otherwise


static func _point(axes: Array) -> Vector2:
	return Vector2(axes[0], axes[1])


static func _rect(box: Dictionary) -> Rect2:
	return Rect2(_point(box["min"]), _point(box["max"]) - _point(box["min"]))
