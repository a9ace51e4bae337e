# Keeps time with the server, from when its frames arrive. All times are seconds.
# docs/clients.md gives the rules, which every library follows.

const Godot = preload("engine.gd")
const MAX_JITTER = 0.25  # More delay than this would hurt more than a stutter does.
const PAUSE = 0.5  # A frame that is this late means that the world had stopped.

var round_trip: float = 0.0  # Smoothed; 0 until a ping has been answered.
var jitter: float = 0.0  # How late frames have recently been, at worst.

var _tick_time: float = 1.0
var _frame_time: float = 1.0
var _epoch: int = -1
var _origin: float = 0.0  # When tick 0 would have arrived, had it come as quickly as any frame.
var _arrived_at: float = 0.0


# How far the picture should trail the newest frame, so that it seldom has to wait for one.
func delay() -> float:
	return _frame_time + max(_frame_time, 1.5 * jitter)


# How many ticks ahead of server_tick() to stamp an input, so that it arrives in time.
func lead() -> int:
	return int(ceil((round_trip / 2.0 + jitter) / _tick_time)) + 1


# The tick that the server is at, with a fraction. It stops soon after frames do.
func server_tick() -> float:
	if _arrived_at == 0.0:
		return 0.0
	var time = min(Godot.now(), _arrived_at + _frame_time + PAUSE)
	return (time - _origin + round_trip / 2.0) / _tick_time


func set_rates(tick_rate: float, frame_rate: float) -> void:
	_tick_time = 1.0 / tick_rate
	_frame_time = 1.0 / min(frame_rate, tick_rate)
	_epoch = -1


func note_round_trip(time: float) -> void:
	round_trip += (time - round_trip) / 4.0 if round_trip > 0.0 else time


func note_frame(frame, now: float) -> void:
	var late = now - frame.tick * _tick_time - _origin
	var seconds = now - _arrived_at
	if frame.epoch != _epoch or late > PAUSE:
		_origin += late
	else:
		jitter = max(jitter * max(0.0, 1.0 - seconds / 4.0), min(late, MAX_JITTER))
		_origin += late if late < 0.0 else late * min(1.0, seconds / 2.0)
	_epoch = frame.epoch
	_arrived_at = now
