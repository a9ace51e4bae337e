# A game with three planted bugs, for `foliot explore` to find.
name: vault

inputs:
  move: {type: vec, max: 1}
  red: signal
  green: signal
  blue: signal
  buy: signal

player: {kind: thief}

machines:
  # The lock opens to one sequence of 12 presses, and any slip starts it again. Pressing at random
  # would take 3^12 tries, or half a million.
  lock:
    vars: {right: 0}
    states:
      listening:
        transitions:
          - {signal: red, do: "press(right == 0 or right == 4 or right == 5 or right == 9)"}
          - {signal: green, do: "press(right == 1 or right == 3 or right == 8 or right == 10)"}
          - {signal: blue, do: "press(right == 2 or right == 6 or right == 7 or right == 11)"}

  # The price is 3, but the check is for 1.
  purse:
    vars: {coins: 7}
    initial: shopping
    states:
      shopping:
        tick: velocity = input.move * 200
        transitions:
          - {signal: buy, when: coins >= 1, do: coins -= 3}
          - {when: coins > 100, to: retired}
      retired: {}

  # It rings on every tick once a thief has come near, and nothing removes the guards that it calls.
  alarm:
    initial: quiet
    states:
      quiet:
        transitions:
          - {when: distance(nearest(thief)) < 40, to: ringing}
      ringing:
        tick: spawn(guard, position)

functions:
  press(is_right): right = choose(is_right, right + 1, 0)

kinds:
  thief: {machines: [lock, purse]}
  alarm: {machines: [alarm]}
  guard: {}
  ghost: {}

entities:
  - {kind: alarm, at: [600, 0]}

invariants:
  the vault stays shut: all(e in thief, e.right < 12)
  no debt: all(e in thief, e.coins >= 0)

limits: {entities: 50}
