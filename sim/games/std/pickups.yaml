# Things to walk over. A pickup's `touch` says who may take it, so a medkit can wait for the hurt:
#
#   medkit:
#     machines: [pickup]
#     params: {gift: {name: health}, gift_amount: 3}
#     size: [12, 12]
#     touch: {group: hero where other.health < other.max_health}
format: 2

machines:
  # The taker gets `picked_up`, with the gift as its label and the amount as its value. Of two who
  # arrive in one tick, the one with the lower id gets it.
  pickup:
    params:
      gift: {name: gold}
      gift_amount: 1
    states:
      lying:
        transitions:
          - signal: touched
            do: |
              send(signal.sender, picked_up, gift_amount, label: gift)
              send(owner, taken)
              emit(picked_up, position, gift_amount)
              despawn()

  # Takes the gifts "health" and "gold". For a gift of your own, hear `picked_up` in another machine.
  collector:
    vars: {gold: 0}
    public: [gold]
    states:
      collecting:
        transitions:
          - {signal: picked_up, when: signal.label == "health", do: "heal(self, signal.value)"}
          - {signal: picked_up, when: signal.label == "gold", do: gold += signal.value}

  # Leaves a pickup where it dies.
  drops_loot:
    params:
      loot:   # The pickup's kind.
      loot_chance: 1
    states:
      carrying:
        transitions:
          - {signal: died, when: chance(loot_chance), do: "spawn(loot, position)"}

  # A place that offers a pickup, and another some time after each is taken.
  dispenser:
    params:
      stock:   # The pickup's kind.
      restock_time: 10s
    initial: stocked
    states:
      stocked:
        enter: spawn(stock, position)
        transitions:
          - {signal: taken, to: bare}
      bare:
        transitions:
          - {after: restock_time, to: stocked}
