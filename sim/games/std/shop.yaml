# Buying. A buyer hears `order`, with a ware as its label, and answers itself with `bought` once it
# has paid, with the same label and the price as its value. If it cannot pay it emits `too_dear`.
#
# The game says what a ware costs this buyer, and 0 for what is not on sale to it:
#
#   functions:
#     price_of(ware): wares[ware].price
format: 2

shared: {gold: 0}

machines:
  # Pays from the entity's own gold, which `collector` in pickups.yaml adds to.
  buyer:
    vars: {gold: 0}
    states:
      shopping:
        transitions:
          - signal: order
            when: price_of(signal.label) > 0
            do: |
              let price = price_of(signal.label)
              if price <= gold {
                gold -= price
                send(self, bought, price, label: signal.label)
              } else {
                emit(too_dear, position, price)
              }

  # Pays from `shared.gold`. It takes no order until the tick after the last was answered,
  # so two players who click on one thing together pay for it once.
  shared_buyer:
    vars: {bill: 0}
    initial: shopping
    states:
      shopping:
        transitions:
          - signal: order
            when: price_of(signal.label) > 0
            do: |
              bill = price_of(signal.label)
              spend(shared.gold, bill, bought, bill, label: signal.label)
            to: paying
      paying:
        transitions:
          - {signal: bought, to: served}
          - {after: 1t, do: "emit(too_dear, position, bill)", to: shopping}
      served:
        transitions:
          - {after: 1t, to: shopping}
