game:
  include: [std/shop.yaml]
  tables: {wares: {rope: 3, lamp: 8}}
  functions: {"price_of(ware)": "wares[ware]"}
  kinds: {shopper: {machines: [buyer]}}
  entities: [{kind: shopper, vars: {gold: 10}}]
scenarios:
  - name: a buyer pays for what it can afford, in the order asked
    inputs: [at 1: [{entity: 1, send: order, label: rope}, {entity: 1, send: order, label: lamp}]]
    expect:
      - only at 1: [{signal: bought, label: rope, value: 3}, {event: too_dear, value: 8}]
      - at 2: entity(1).gold == 7
  - name: what has no price is not on sale
    inputs: [at 1: {entity: 1, send: order, label: shopper}]
    expect: [never ..2: [{signal: bought}, {event: too_dear}], at 2: entity(1).gold == 10]
