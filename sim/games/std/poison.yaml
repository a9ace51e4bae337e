# Poison. A blow with the label "venom" poisons a victim that runs `poisonable`. Each dose is then a
# blow of its own, with the label "poison", and is credited to the poisoner.
format: 2

machines:
  poisonable:
    params:
      poison_damage: 1
      poison_interval: 1s
      poison_doses: 3
    vars: {poisoner: none, doses_left: 0}   # Setting `doses_left` to 0 is a cure.
    states:
      vulnerable:
        transitions:
          # More venom tops the doses up. It does not put off the next one, or add a second poison.
          - signal: hurt
            when: signal.label == "venom"
            do: poisoner = signal.origin; doses_left = poison_doses
        initial: healthy
        states:
          healthy:
            transitions:
              - {when: doses_left > 0, to: poisoned}
          poisoned:
            transitions:
              - {when: doses_left <= 0, to: healthy}
              - after: poison_interval
                do: |
                  damage(self, poison_damage, label: "poison", by: poisoner)
                  doses_left -= 1
                to: poisoned
