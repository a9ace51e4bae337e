"""Its seeds are made by sow.c, since they take a running game."""

SOURCES = ["sim/load/*.c", "sim/script/*.c"]
