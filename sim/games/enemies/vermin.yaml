# A platformer's ordinary enemies. Each is only a mix of small, shared behaviours.
include: [std/walking.yaml, std/reactions.yaml]

animations:
  shuffle: {frames: 4, frame_time: 0.125s, loop: true, look: {sheet: vermin/shuffle.png}}
  flap: {frames: 4, frame_time: 0.06s, loop: true, look: {sheet: vermin/flap.png}}

machines:
  animated:
    params:
      clip:
    states:
      playing: {enter: play(clip)}

kinds:
  walker:
    machines: [walk, turn_at_walls, turn_at_ledges, knockback, animated]
    params: {clip: shuffle, knock: 360}
    tags: [enemy]
    health: 3
    size: [20, 20]
    max_fall: 540
    touch: {group: hero, damage: 1}
    look: {color: "#8fd16a", shape: blob}

  crawler:   # Nothing turns it at a ledge, so it walks off.
    machines: [walk, turn_at_walls, stun, animated]
    params: {clip: shuffle, walk_speed: 60}
    tags: [enemy]
    health: 3
    size: [24, 14]
    max_fall: 540
    touch: {group: hero, damage: 1}
    look: {color: "#e0a458", shape: bug}

  bat:
    machines: [walk, turn_at_walls, stun, animated]
    params: {clip: flap, walk_speed: 80}
    tags: [enemy]
    health: 2
    size: [18, 14]
    flying: true
    touch: {group: hero, damage: 1}
    look: {color: "#b58cff", shape: ghost}

  saw:
    machines: [walk, turn_at_walls]
    params: {walk_speed: 70}
    tags: [enemy]
    health: 1
    immortal: true
    size: [18, 18]
    touch: {group: hero, damage: 2}
    look: {color: "#c9ced6", shape: star}
