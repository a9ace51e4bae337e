# What the bots pressed, played on the games as they ship. After changing a game, run `remake.py`.
seed: 1
scenarios:
  - {name: arena, game: arena, inputs: arena.jsonl, expect: [by 5m: outcome == won]}
  - {name: ascent, game: ascent, inputs: ascent.jsonl, expect: [by 1m: outcome == won]}
  - {name: demon, game: demon, inputs: demon.jsonl, expect: [by 2m: outcome == won]}
  - {name: drones, game: drones, inputs: drones.jsonl, expect: [by 1m: cleared(sky) == 5]}
  - {name: dungeon, game: dungeon, inputs: dungeon.jsonl, expect: [by 3m: outcome == won]}
  - {name: fatboss, game: fatboss, inputs: fatboss.jsonl, expect: [by 1m: outcome == won]}
  - name: portals
    game: portals
    inputs: portals.jsonl
    expect:
      - by 90s: outcome == won
      - at 100s: [outcome == none, cleared(atrium) + cleared(gallery) == 0]   # It has started over.
  - {name: reaper, game: reaper, inputs: reaper.jsonl, expect: [by 1m: outcome == won]}
  - {name: rivals, game: rivals, inputs: rivals.jsonl, expect: [by 2m: outcome == won]}
  - {name: towers, game: towers, inputs: towers.jsonl, expect: [by 6m: outcome == won]}
