# All that differs between Godot 3 and Godot 4. The other scripts use only what both have.
# Nothing here names a class that one of them lacks, or has a type, so that both can parse it.

const BUFFER_KIB = 8192  # The largest message that a WebSocket takes.
const BUFFER_MESSAGES = 4096

enum { CONNECTING, OPEN, CLOSED }


static func is_4():
	return Engine.get_version_info()["major"] >= 4


# Seconds, on a steady clock.
static func now():
	return Engine.get_singleton("Time" if is_4() else "OS").call("get_ticks_usec") / 1000000.0


# Null if it is not JSON.
static func from_json(text):
	if is_4():
		return _create("JSON").call("parse_string", text)
	var parsed = Engine.get_singleton("JSON").call("parse", text)
	return parsed.result if parsed.error == OK else null


static func to_json_text(value):
	if is_4():
		return _create("JSON").call("stringify", value)
	return Engine.get_singleton("JSON").call("print", value)


static func listen(source, signal_name, target, method):
	if is_4():
		source.call("connect", signal_name, target.get(method))
	else:
		source.call("connect", signal_name, target, method)


static func redraw(item):
	item.call("queue_redraw" if is_4() else "update")


# The code of a key such as "W", "Space" or "Control".
static func key_code(key):
	if is_4():
		return OS.call("find_keycode_from_string", key.replace("Control", "Ctrl"))
	return OS.call("find_scancode_from_string", key)


static func poll_tcp(tcp):
	if is_4():
		tcp.poll()


# Godot 3 throws away unread packets as it closes, and the last one says why the server hung up. So
# there `method` is called as each arrives.
static func open_websocket(url, target, method):
	var socket = _create("WebSocketPeer" if is_4() else "WebSocketClient")
	if is_4():
		socket.inbound_buffer_size = BUFFER_KIB * 1024
		socket.max_queued_packets = BUFFER_MESSAGES
	else:
		socket.set_buffers(BUFFER_KIB, BUFFER_MESSAGES, BUFFER_KIB, BUFFER_MESSAGES)
		listen(socket, "data_received", target, method)
	socket.connect_to_url(url)
	return socket


static func poll_websocket(socket):
	if is_4():
		socket.poll()
		return [CONNECTING, OPEN, OPEN, CLOSED][socket.get_ready_state()]
	if socket.get_connection_status() != 0:
		socket.poll()
	return [CLOSED, CONNECTING, OPEN][socket.get_connection_status()]


static func websocket_peer(socket):
	return socket if is_4() else socket.get_peer(1)


static func to_bytes(text):
	return text.to_utf8_buffer() if is_4() else text.to_utf8()


static func _create(type):
	return ClassDB.call("instantiate" if is_4() else "instance", type)
