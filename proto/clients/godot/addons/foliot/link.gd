# One connection that carries messages as JSON text, over TCP or WebSocket. It never waits.

const Godot = preload("engine.gd")
const MAX_MESSAGE = 268435456
const CHUNK_SIZE = 65536

var problem: String = ""  # Why it is down; empty while it is not.
var has_heard: bool = false  # Set whenever bytes arrive, even part of a message.

var _tcp = null
var _websocket = null
var _is_connected: bool = false
var _unsent: Array = []
var _packets: Array = []  # The texts that a WebSocket has given.
var _part = StreamPeerBuffer.new()  # What has come of a TCP message, or of its length.
var _size: int = -1  # Of the message that is coming; -1 while its length is.


func open(url: String) -> void:
	if not url.begins_with("tcp://"):
		_websocket = Godot.open_websocket(url, self, "_take_packets")
		return
	var address = url.trim_prefix("tcp://").trim_suffix("/").rsplit(":", true, 1)
	var host = address[0].trim_prefix("[").trim_suffix("]")
	_part.big_endian = true
	_tcp = StreamPeerTCP.new()
	_tcp.big_endian = true
	if address.size() != 2 or _tcp.connect_to_host(host, int(address[1])) != OK:
		problem = "the connection to %s was refused" % url


# Messages may be sent before it has connected.
func send(message: Dictionary) -> void:
	_unsent.append(Godot.to_json_text(message))
	_flush()


# The texts of the messages that have arrived. Look at `problem` afterwards.
func receive() -> Array:
	if problem != "":
		return []
	var texts = _receive_tcp() if _tcp != null else _receive_websocket()
	_flush()
	return texts


func close() -> void:
	if _tcp != null:
		_tcp.disconnect_from_host()
	elif _is_connected:
		Godot.websocket_peer(_websocket).close()
		Godot.poll_websocket(_websocket)  # This sends what is left.
	_is_connected = false


func _flush() -> void:
	while _is_connected and _unsent.size() > 0:
		var bytes = Godot.to_bytes(_unsent.pop_front())
		if _tcp != null:
			_tcp.put_u32(bytes.size())
			_tcp.put_data(bytes)
		else:
			Godot.websocket_peer(_websocket).put_packet(bytes)


func _fail() -> void:
	problem = "the server closed the connection" if _is_connected else "the connection was refused"
	_is_connected = false


func _take_packets() -> void:
	var peer = Godot.websocket_peer(_websocket)
	while peer.get_available_packet_count() > 0:
		_packets.append(peer.get_packet().get_string_from_utf8())
		has_heard = true


func _receive_websocket() -> Array:
	var state = Godot.poll_websocket(_websocket)
	if state != Godot.CONNECTING:
		_take_packets()
	var texts = _packets
	_packets = []
	if state == Godot.CLOSED:
		_fail()
	_is_connected = state == Godot.OPEN
	return texts


func _receive_tcp() -> Array:
	Godot.poll_tcp(_tcp)
	var status = _tcp.get_status()
	if status != StreamPeerTCP.STATUS_CONNECTED:
		if status != StreamPeerTCP.STATUS_CONNECTING:
			_fail()
		return []
	if not _is_connected:
		_tcp.set_no_delay(true)
		_is_connected = true
	var texts = []
	while _fill(4 if _size < 0 else _size):
		_part.seek(0)
		if _size < 0:
			_size = _part.get_u32()
		else:
			texts.append(_part.get_utf8_string(_size))
			_size = -1
		_part.clear()
		if _size > MAX_MESSAGE:
			return texts + [""]  # Which the client refuses, as it does any damage.
	return texts


# Reads until `_part` has this many bytes. False if they have not all come.
func _fill(size: int) -> bool:
	while _part.get_size() < size:
		var result = _tcp.get_partial_data(int(min(size - _part.get_size(), CHUNK_SIZE)))
		if result[0] != OK:
			_fail()
		if result[0] != OK or result[1].size() == 0:
			return false
		_part.put_data(result[1])
		has_heard = true
	return true
