# docs/combat.md: groups with conditions, and touches.
- game:
    format: 2
    machines:
      side: {vars: {team: 0, power: 1}, states: {idle: {}}}
    kinds:
      unit: {machines: [side], health: 10, size: [4, 4]}
    entities:
      - {kind: unit, at: [0, 0], vars: {team: 1, power: 2}}
      - {kind: unit, at: [30, 40], vars: {team: 2, power: 5}}
      - {kind: unit, at: [-10, 0], vars: {team: 1, power: 5}}
      - {kind: unit, at: [100, 0], vars: {team: 2, power: 3}}
  scenarios:
    - name: within keeps a member at exactly the radius
      expect:
        - at 1:
            - count(unit within 50 of vec(0, 0)) == 3
            - count(unit within 49.999 of vec(0, 0)) == 2

    - name: within and where combine
      expect:
        - at 1: first(unit within 50 of vec(0, 0) where other.team == 2) == entity(2)

    - name: best takes the highest score, the lower id in a tie, and none from nobody
      expect:
        - at 1:
            - best(unit, other.power) == entity(2)
            - best(unit, -other.power) == entity(1)
            - best(unit where other.team == 3, other.power) == none

    - name: a nested other is the innermost
      expect:
        - at 1: count(unit where count(unit where other.power == 5) == 2 and other.team == 1) == 2

    - name: a condition sees the asker's vars, and within is measured from the asker
      with:
        machines:
          scout:
            vars: {team: 1, foe: none, near: 0}
            states:
              looking:
                tick: |
                  foe = nearest(unit where other.team != team)
                  near = count(unit within 15)
        kinds: {scout: {machines: [scout]}}
        entities: [{kind: scout, at: [-20, 0]}]
      expect:
        - at 1: [first(scout).foe == entity(2), first(scout).near == 1]

    - name: a strike with a condition is a cone
      with:
        machines:
          breath:
            states:
              out: {enter: "strike(unit where toward(other).x > 0.9, position, 200, 4)"}
        kinds: {dragon: {machines: [breath]}}
        entities: [{kind: dragon, at: [20, 0]}]
      expect:
        - at 1: [count(unit where other.health == 10) == 3, entity(4).health == 6]

    - name: a for judges every member before its first pass
      with:
        machines:
          counter:
            vars: {seen: 0}
            states:
              counting: {enter: "for u in unit where seen == 0 { seen += 1 }"}
        kinds: {counter: {machines: [counter]}}
        entities: [{kind: counter}]
      expect: [at 1: first(counter).seen == 4]

    - name: a shot passes over whoever fails its condition, and its damage is an expression
      with:
        kinds:
          shot:
            machines: [side]
            size: [2, 2]
            touch: {group: unit where other.team != team, damage: power + other.power, label: fire, once: true}
        entities: [{kind: shot, at: [-30, 0], velocity: [600, 0], vars: {team: 1, power: 4}}]
      expect:
        - at 1s: [entity(1).health == 10, entity(3).health == 10, entity(4).health == 3, count(shot) == 0]
        - 1 times: {signal: hurt, label: fire}

    - name: each of a list of touches lands
      with:
        kinds:
          aura:
            size: [30, 4]
            touch:
              - {group: unit where other.power == 2, damage: 1}
              - {group: unit where other.power == 5, damage: 3}
        entities: [{kind: aura, at: [-5, 0]}]
      expect:
        - at 1: [entity(1).health == 9, entity(3).health == 7, entity(2).health == 10]

- name: a condition may not draw
  game:
    format: 2
    machines: {m: {vars: {n: 0}, states: {s: {tick: "n = count(k where chance(0.5))"}}}}
    kinds: {k: {machines: [m]}}
  refused: random

- name: a format 1 game is told to add the line
  game:
    machines: {m: {vars: {n: 0}, states: {s: {tick: "n = count(k within 5)"}}}}
    kinds: {k: {machines: [m]}}
  refused: "format: 2"
