"""Scenarios that sweep, measure and use format 2, beside those that sow.py takes from the tests."""


def seeds():
    yield """
game: {constants: {a: 1, b: [0, 0], c: {name: x}}, kinds: {rock: {}}}
seeds: 1..2
set: {c: {name: y}}
sweep: {a: [1, 2.5], b: [[1, 2]]}
run: 4
until: now > a
measure: {ticks: now, late: was(now) > 1, which: c}
expect: [{by 2: a > 1, share: 0%..}]
"""
    yield """
game:
  format: 2
  inputs: {pick: {type: signal, options: [a, b]}}
  player: {kind: hero, keep: [gold]}
  machines: {purse: {vars: {gold: 0}, states: {full: {}}}}
  kinds: {hero: {machines: [purse]}}
inputs: [at 1: {join: ann, vars: {gold: 4}}, at 2: {signal: pick, label: a}]
expect: [never ..3: {signal: hurt, label: a}]
"""
