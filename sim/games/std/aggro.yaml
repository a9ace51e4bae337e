# Enemies go for whoever has hurt them most of late. Heroes run `menace`; enemies call
# `pick_target()`.
constants:
  least_threat: 0.05   # Even a hero who has hurt nobody can be picked.

machines:
  menace:
    params: {memory: 10s}   # Threat falls to about a third in this time.
    vars: {threat: 0}
    states:
      remembered:
        tick: threat -= threat / memory
        transitions:
          - {signal: landed, do: threat += signal.value}

functions:
  # Each hero in turn takes over the pick with the odds of its share of the weight so far, which
  # leaves every hero's odds in proportion to its weight.
  pick_target(): |
    let pick = first(hero)
    let total = 0
    for candidate in hero {
      let weight = max(candidate.threat, least_threat)
      total += weight
      if chance(weight / total) { pick = candidate }
    }
    pick
