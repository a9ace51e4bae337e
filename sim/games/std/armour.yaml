# Two ways to soften a blow. They act in the order of a kind's machines, so with
# `[shielded, armoured]` the armour meets only what the shield let through. Neither stops "poison".
format: 2

machines:
  # Takes the same off every blow, so a few heavy ones do better against it than many light ones.
  armoured:
    params:
      armour: 1
      least_share: 0.25   # This much of a blow always gets through.
    vars: {extra_armour: 0}   # For what is picked up or bought.
    on_damage: |
      if label != "poison" { amount = max(amount - armour - extra_armour, amount * least_share) }
    states:
      worn: {}

  # Soaks up blows until it is spent, and fills again once its bearer has been left alone.
  shielded:
    params:
      full_shield: 3
      shield_delay: 3s
    vars: {shield: 0, shield_wait: 0}
    public: [shield]
    on_damage: |
      if label != "poison" {
        let soaked = min(shield, amount)
        shield -= soaked
        amount -= soaked
        shield_wait = shield_delay
      }
    states:
      raised:
        tick: |
          shield_wait = max(shield_wait - pace, 0)
          if shield_wait == 0 { shield = full_shield }
