# What being hit does to an entity, beyond its health.
machines:
  knockback:
    params: {knock: 200}   # The speed that a blow adds, away from the attacker.
    states:
      braced:
        transitions:
          - signal: hurt
            do: push(self, -toward(signal.sender) * knock)

  # Stops everything for a moment: machines, motion and animation.
  stun:
    params: {stun_time: 0.3s}
    states:
      alert:
        transitions:
          - signal: hurt
            when: health > 0   # The dead should not hang about.
            do: freeze(self, stun_time)

  # For a boss, which a crowd would otherwise melt: it heals so much of each blow that three players
  # need twice as many as one, and seven need four times as many.
  toughness:
    states:
      enduring:
        transitions:
          - signal: hurt
            do: heal(self, signal.value * (players - 1) / (players + 1))
