# docs/data.md: tables, lists, extends and become.
- game:
    format: 2
    tables:
      route: [[0, 0], [200, 0], [200, 150]]
      classes: {mage: {speed: 120}, knight: {speed: 100, armoured: true}}
      prizes: [{item: {name: none}}, {item: mage}]
  scenarios:
    - name: a cell may be the empty name
      expect: [at 1: ["prizes[0].item == none", "prizes[1].item == mage"]]

    - name: a list is read from 0, rounded down
      expect: [at 1: ["route[1.9] == vec(200, 0)", len(route) == 3, "contains(route, vec(200, 150))"]]

    - name: a map is read by name
      expect: [at 1: ["classes[mage].speed == 120", "classes[knight].armoured", "classes[mage].name == mage"]]

    - name: what is missing reads as zero or false
      expect:
        - at 1:
            - route[3] == vec(0, 0)
            - route[-1] == vec(0, 0)
            - not classes[mage].armoured
            - classes["hurt"].speed == 0

    - name: a for takes a map's rows in name order
      with:
        machines:
          reader:
            vars: {total: 0}
            states:
              reading: {enter: "for row in classes { total = total * 1000 + row.speed }"}
        kinds: {reader: {machines: [reader]}}
      alone: {kind: reader}
      expect: [at 1: entity(1).total == 100120]

- name: a column has one type
  game: {format: 2, tables: {t: [{a: 1}, {a: true}]}}
  refused: column

- name: a CSV file gives a zone its waves, and a column that is a var sets it
  game:
    format: 2
    tables: {raids: waves.csv}
    machines:
      brief: {vars: {bounty: 0}, states: {living: {tick: "if at(9t) { despawn() }"}}}
    kinds: {bat: {machines: [brief]}, rat: {machines: [brief]}}
    zones: {cave: {waves: raids}}
  expect:
    - at 1: [count(bat) == 2, count(rat) == 1, first(rat).bounty == 7, "raids[2].count == 3"]
    - first at 40: count(rat) == 3   # The first wave goes on tick 10, and the delay is 30 ticks.

- game:
    format: 2
    tables: {primes: [2, 3, 5, 7, 11]}
    machines:
      holder:
        vars: {bag: {list: number, max: 3}, sum: 0}
        states:
          holding:
            transitions:
              - {signal: put, do: "append(bag, signal.value)"}
              - {signal: take, do: "remove(bag, signal.value)"}
              - {signal: zero, do: "bag[signal.value] = 0"}
              - {signal: fill, do: bag = primes}
              - {signal: empty, do: clear(bag)}
              - {signal: add, do: "for x in bag { sum += x }"}
              - {signal: give, do: "spawn(holder, position, bag: bag)"}
    kinds: {holder: {machines: [holder]}}
  let: {h: entity(1)}
  scenarios:
    - name: a list starts empty, and a full one takes no more
      alone: {kind: holder}
      inputs: ["at 2, 3, 4, 5": {entity: 1, send: put, value: now}]
      expect:
        - at 1: len(h.bag) == 0
        - at 5: [len(h.bag) == 3, "h.bag[2] == h.bag[0] + 2", "h.bag[3] == 0"]

    - alone: {kind: holder, vars: {bag: [4, 5, 6]}}
      scenarios:
        - name: removing keeps the order
          inputs: [at 1: {entity: 1, send: take, value: 0}]
          expect: [at 1: [len(h.bag) == 2, "h.bag[0] == 5", "h.bag[1] == 6", "not contains(h.bag, 4)"]]

        - name: writing or removing outside a list does nothing
          inputs:
            - at 1: [{entity: 1, send: take, value: 3}, {entity: 1, send: zero, value: -1}, {entity: 1, send: add}]
          expect: [at 1: [len(h.bag) == 3, h.sum == 15]]

        - name: a table is copied as far as it fits, and clear empties a list
          inputs: [at 1: [{entity: 1, send: fill}, {entity: 1, send: add}], at 2: {entity: 1, send: empty}]
          expect: [at 1: h.sum == 10, at 2: len(h.bag) == 0]

        - name: spawn is given a copy
          inputs: [at 1: [{entity: 1, send: give}, {entity: 1, send: zero, value: 1}]]
          expect: [at 1: ["h.bag[1] == 0", "entity(2).bag[1] == 5"]]

- name: a list holds at most 64
  game: {format: 2, machines: {m: {vars: {bag: {list: name, max: 65}}, states: {s: {}}}}}
  refused: "64"

- game:
    format: 2
    inputs: {move: vec}
    machines:
      walk: {params: {speed: 60, slant: 0}, states: {walking: {tick: "velocity = vec(speed, slant) + input.move"}}}
      changing:
        vars: {gold: 0}
        states:
          waiting:
            transitions:
              - {signal: change, do: become(signal.label)}
              - {signal: vanish, do: despawn()}
    kinds:
      grunt: {machines: [walk, changing], params: {slant: 6}, health: 3, tags: [enemy]}
      elite: {extends: grunt, health: 9, params: {speed: 120}}
      rock: {}
  scenarios:
    - name: a kind's own keys win, params merge, and it is in its parent's groups
      alone: {kind: elite}
      expect:
        - at 1: [entity(1).health == 9, "entity(1).velocity == vec(120, 6)", count(grunt) == 1, count(enemy) == 1]

    - alone: {kind: grunt, vars: {gold: 7}}
      scenarios:
        - name: become gives a new id and full health, and keeps the place and the vars
          inputs: [at 1: [{entity: 1, edit: {health: 1}}, {entity: 1, send: change, label: elite}]]
          expect:
            - at 1: [not exists(entity(1)), entity(2).health == 9, entity(2).gold == 7, entity(2).position.x == 1]

        - name: the last become wins
          inputs: [at 1: [{entity: 1, send: change, label: elite}, {entity: 1, send: change, label: rock}]]
          expect: [at 1: [count(rock) == 1, count(grunt) == 0]]

        - name: removal beats become
          inputs: [at 1: [{entity: 1, send: change, label: elite}, {entity: 1, send: vanish}]]
          expect: [at 1: count(grunt) == 0]

        - name: a name that is no kind does nothing
          inputs: [at 1: {entity: 1, send: change, label: enemy}]
          expect: [at 2: exists(entity(1))]

    - name: a player keeps its held inputs, and respawns as what it became
      with: {player: {kind: grunt, respawn: 5t}}
      inputs:
        - at 1: [{join: ann}, {set: {move: [0, 1]}}, {entity: 1, send: change, label: elite}]
        - at 3: {entity: 2, send: vanish}
      expect:
        - at 2: [entity(2).player == 1, "entity(2).velocity == vec(120, 7)"]
        - at 4: count(grunt) == 0
        - at 10: count(elite) == 1

- name: kinds cannot extend each other
  game: {format: 2, kinds: {a: {extends: b}, b: {extends: a}}}
  refused: in a circle

- name: a constant in an including file replaces the included one
  game: {format: 2, include: [std/aggro.yaml], constants: {least_threat: 2}, kinds: {hero: {machines: [menace]}}}
  expect: [at 1: least_threat == 2]

- name: a kind may have the name of a field that holds no name
  game:
    format: 2
    machines: {egg: {states: {hatching: {enter: "spawn(frame, position); become(player)"}}}}
    kinds: {egg: {machines: [egg]}, player: {}, frame: {}}
    entities: [{kind: egg}]
  expect: [at 1: [count(player) == 1, count(frame) == 1]]
