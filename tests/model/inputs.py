"""Phase 1: players come, go and press."""

from . import luck, values
from .entities import Player, Signal
from .values import NONE, ONE


def apply_input(world, line):
    game, number = world.game, line["player"]
    player = world.players.get(number)
    entity = player and world.entities.get(player.entity)
    if "join" in line:
        if not player:
            join(world, number, game.values(line.get("vars", {})))
    elif "leave" in line:
        if entity:
            entity.leaving = True
            world.remove_leavers()
        world.players.pop(number, None)
    elif entity and "set" in line:
        for name, data in line["set"].items():
            entity.held[name] = capped(game, name, game.value(data))
    elif entity:
        name = line["signal"]
        wait = game.value(game.inputs[name].get("buffer"), 0) // ONE
        world.count_load()
        entity.signals.append(Signal(
            name, NONE, capped(game, name, game.value(line.get("value"), 0)),
            capped(game, name, game.value(line.get("vector"), game.zero)), line.get("label", NONE),
            player=number * game.is_format_2,
            until=world.tick + wait if wait or game.is_format_2 else 0))


def capped(game, name, value):
    most = game.value(game.inputs[name].get("max"))
    if most is None:
        return value
    if values.is_vec(value):
        return values.limit(value, most)
    return values.clamp(value, -most, most)


def join(world, number, given):
    player = world.players[number] = Player(number, given)
    world.players = dict(sorted(world.players.items()))
    spawn_player(world, player)
    world.keep_vars()


def spawn_player(world, player):
    placement = world.game.player
    if player.kind:
        placement = {**placement, "kind": player.kind, "vars": {}}
    world.arrivals.append(world.place(placement, luck.player_key(player.number), player=player))
