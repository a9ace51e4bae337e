"""Walks to the right for 30 units: python3 example.py HOST PORT"""

import sys

import foliot


def x(world: foliot.World) -> float:
    return float(world.entities[world.you]["position"][0]) if world.you else float("nan")


with foliot.Client(sys.argv[1], int(sys.argv[2]), name="walker") as client:
    start = x(client.until(lambda world: world.you))
    client.set(move=[1, 0])
    end = x(client.until(lambda world: x(world) >= start + 30))
    print(f"walked from {start} to {end}")
