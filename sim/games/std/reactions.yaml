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
