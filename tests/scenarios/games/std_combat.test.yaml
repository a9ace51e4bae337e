# std/poison.yaml and std/armour.yaml. A signal `attack` makes the attacker deal its value, under its
# label, in that same tick.
game:
  format: 2
  include: [std/poison.yaml, std/armour.yaml]
  machines:
    attacker:
      vars: {dealt: 0}
      states:
        ready:
          transitions:
            - {signal: attack, do: "damage(entity(1), signal.value, label: signal.label)"}
            - {signal: landed, do: dealt += signal.value}
  kinds:
    attacker: {machines: [attacker]}
    peasant: {machines: [poisonable], health: 20}
    knight: {machines: [armoured, poisonable], params: {armour: 2}, health: 20}
    wizard: {machines: [shielded, poisonable], health: 20}
    paladin: {machines: [shielded, armoured], health: 20}
let: {victim: entity(1), foe: entity(2)}

scenarios:
  - name: venom brings three doses a second apart, which are credited to the poisoner
    alone: [{kind: peasant}, {kind: attacker}]
    inputs: [at 10: {entity: 2, send: attack, value: 2, label: venom}]
    expect:   # It reads `hurt` on tick 11.
      - only at 10, 71, 131, 191: victim.health < was(victim.health)
      - at 5s: [victim.health == 15, foe.dealt == 5, "in_state(victim, healthy)"]
  - name: more venom tops the doses up without putting off the next
    alone: [{kind: peasant}, {kind: attacker}]
    inputs: ["at 10, 100": {entity: 2, send: attack, value: 1, label: venom}]
    expect:
      - only at 10, 71, 100, 131, 191, 251: victim.health < was(victim.health)
    run: 7s
  - name: a plain blow does not poison
    alone: [{kind: peasant}, {kind: attacker}]
    inputs: [at 10: {entity: 2, send: attack, value: 2}]
    expect: [at 5s: victim.health == 18]
  - name: no doses left is a cure
    alone: [{kind: peasant}, {kind: attacker}]
    inputs:
      - at 10: {entity: 2, send: attack, value: 1, label: venom}
      - at 71: {entity: 1, edit: {vars.doses_left: 0}}
    expect: [at 5s: victim.health == 19]

  - name: armour takes its own off a heavy blow, and lets a quarter of a light one through
    alone: [{kind: knight}, {kind: attacker}]
    inputs:
      - at 10: {entity: 2, send: attack, value: 6}
      - at 20: {entity: 2, send: attack, value: 2}
      - at 30: [{entity: 1, edit: {vars.extra_armour: 1}}, {entity: 2, send: attack, value: 6}]
    expect:
      - at 10: victim.health == 16
      - at 20: victim.health == 15.5
      - at 30: victim.health == 12.5
  - name: poison goes through armour
    alone: [{kind: knight}, {kind: attacker}]
    inputs: [at 10: {entity: 2, send: attack, value: 3, label: venom}]
    expect: [at 5s: victim.health == 16]

  - name: a shield soaks up three, and is full again 3 s after the last blow
    alone: [{kind: wizard}, {kind: attacker}]
    inputs: ["at 10, 20": {entity: 2, send: attack, value: 2}]
    expect:
      - at 10: [victim.shield == 1, victim.health == 20]
      - always 20..199: [victim.shield == 0, victim.health == 19]
      - at 200: victim.shield == 3
  - name: venom that a shield soaks up does not poison
    alone: [{kind: wizard}, {kind: attacker}]
    inputs: [at 10: {entity: 2, send: attack, value: 3, label: venom}]
    expect: [always ..5s: victim.health == 20]
  - name: poison goes through a shield
    alone: [{kind: wizard}, {kind: attacker}]
    inputs: [at 10: {entity: 2, send: attack, value: 1, label: poison}]
    expect: [at 10: [victim.shield == 3, victim.health == 19]]
  - name: armour meets only what the shield lets through
    alone: [{kind: paladin}, {kind: attacker}]
    inputs: [at 10: {entity: 2, send: attack, value: 7}]
    expect: [at 10: victim.health == 20 - (7 - 3 - 1)]
