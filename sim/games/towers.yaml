# A tower defence for any number of builders, who share their gold and their lives. Creeps gather in
# a camp, and march along the road to the keep. The waves are in towers.csv.
name: towers
format: 2
include: [std/match.yaml, std/shop.yaml, enemies/creeps.yaml]

tables:
  waves: towers.csv
  route: [[-400, -200], [-140, -200], [-140, 160], [120, 160], [120, -120], [320, -120], [320, 200]]
  # Each is a kind. Buying one turns what it `replaces` into it.
  towers: &towers
    archer:  {replaces: plot,   price: 50,  shot: arrow,   power: 3,  reach: 130, reload: 0.5s}
    cannon:  {replaces: plot,   price: 80,  shot: shell,   power: 8,  reach: 120, reload: 1.5s}
    frost:   {replaces: plot,   price: 60,  shot: icicle,  power: 1,  reach: 110, reload: 1s}
    viper:   {replaces: archer, price: 70,  shot: dart,    power: 6,  reach: 150, reload: 0.4s}
    mortar:  {replaces: cannon, price: 110, shot: shell,   power: 20, reach: 170, reload: 1.5s}
    glacier: {replaces: frost,  price: 80,  shot: iceberg, power: 3,  reach: 130, reload: 1s}

look:
  title: Towers
  about: Build towers on the plots, and let no creep reach the keep.
  view: top
  background: "#0c1410"
  scale: 1
  regions: {road: {color: "#e0b070"}, camp: {color: "#ff5468"}}
  events:
    blast: {effect: ring, color: "#ffb45e", radius: 45}
    too_dear: {text: Not enough gold, color: "#ff8a8a"}
    missed: {text: Point at a plot or a tower, color: "#c9d4e5"}
    breach: {effect: burst, color: "#ff5468", radius: 50, shake: 0.4}
    wave_cleared: {text: Wave cleared, color: "#6ef3c5"}

constants:
  starting_gold: 160
  refund_share: 0.5
  click_reach: 36

public: [gold]

inputs:
  build: {type: signal, options: [archer, cannon, frost], look: {label: Build, aim: point, options: *towers}}
  upgrade: {type: signal, look: {label: Upgrade, aim: point, keys: [Mouse2, KeyU]}}
  sell: {type: signal, look: {label: Sell, aim: point, keys: [KeyX]}}
  target:
    type: signal
    options: [foremost, strongest, closest]
    look: {label: Target, aim: point, keys: [KeyQ, KeyW, KeyE]}

player: {kind: hero, zone: valley, at: [400, 200], spread: [30, 40], predict: true}

functions:
  price_of(ware): choose(towers[ware].replaces == kind, towers[ware].price, 0)

  upgrade_of(base): |
    for row in towers {
      if row.replaces == base { return row.name }
    }

  pointed_at(place): |
    let chosen = first(site within click_reach of place)
    if chosen == none { emit(missed, place) }
    chosen

  pick_creep(): |
    if targeting == "strongest" { return best(creep within reach, other.health) }
    if targeting == "closest" { return nearest(creep within reach) }
    best(creep within reach, other.walked)

machines:
  # A player only points. What it points at does the rest, one request at a time.
  builder:
    states:
      pointing:
        transitions:
          - {signal: build, do: "send(pointed_at(signal.vector), order, label: signal.label)"}
          - signal: upgrade
            do: |
              let chosen = pointed_at(signal.vector)
              send(chosen, order, label: upgrade_of(chosen.kind))
          - {signal: sell, do: "send(pointed_at(signal.vector), demolish)"}
          - {signal: target, do: "send(pointed_at(signal.vector), retarget, label: signal.label)"}

  # For a plot, and for whatever stands on it.
  site:
    vars: {worth: 0}
    initial: standing
    states:
      standing:
        transitions:
          - {signal: bought, do: worth += signal.value; become(signal.label)}
          - {signal: demolish, when: "worth > 0 and in_state(self, shopping)", to: sold}
      sold:
        enter: |
          shared.gold += floor(worth * refund_share)
          worth = 0
          become(plot)

  turret:
    vars: {targeting: foremost, reach: 0, upgrade_price: 0, heading: [0, -1]}
    public: [targeting, reach, upgrade_price, heading]
    states:
      manned:
        enter: |
          reach = towers[kind].reach
          upgrade_price = price_of(upgrade_of(kind))
        transitions:
          - {signal: retarget, do: targeting = signal.label}
        initial: watching
        states:
          watching:
            transitions:
              - {when: count(creep within reach) > 0, to: firing}
          firing:
            enter: |
              let victim = pick_creep()
              heading = toward(victim)
              spawn(towers[kind].shot, position, prey: victim, power: towers[kind].power)
            transitions:
              - {after: "towers[kind].reload - 1t", to: watching}

  # A shot that follows its prey, and so never misses one that lives.
  homing:
    params:
      shot_speed: 420
      splash: 0      # How far from the prey others are hit too.
      chill: 1       # The pace of those that it hits, for `chill_time`.
      chill_time: 1.5s
      element: {name: none}
    vars: {prey: none, power: 0}
    initial: flying
    states:
      flying:
        tick: velocity = toward(prey) * shot_speed
        transitions:
          - {when: not exists(prey), to: spent}
          - {when: distance(prey) < 10, to: landing}
      landing:
        enter: |
          for victim in creep within splash of prey.position where splash > 0 or other == prey {
            damage(victim, power, label: element)
            if chill < 1 { slow(victim, chill, chill_time) }
          }
          if splash > 0 { emit(blast) }
          despawn()
      spent:
        enter: despawn()

  treasury:
    states:
      opened:
        enter: shared.gold = starting_gold

kinds:
  hero:
    machines: [builder]
    look: {shape: hero, radius: 12}
  keep:
    machines: [referee, treasury]
    params: {waves_to_win: 8, spare_lives: 9}
    look: {color: "#6ef3c5", shape: crystal, radius: 26}

  plot:
    machines: [shared_buyer, site]
    tags: [site]
    look: {color: "#7f9c8a", shape: ring, radius: 18}
  tower:
    machines: [shared_buyer, site, turret]
    tags: [site]
    look: {shape: gun, radius: 16, angle: heading, range: reach, caption: [targeting, upgrade_price]}
  archer: {extends: tower, look: {color: "#9be564"}}
  cannon: {extends: tower, look: {color: "#ffb45e"}}
  frost: {extends: tower, look: {color: "#7fd8ff"}}
  viper: {extends: archer, look: {radius: 23}}
  mortar: {extends: cannon, look: {radius: 23}}
  glacier: {extends: frost, look: {radius: 23}}

  arrow: {machines: [homing], look: {color: "#e9ffd0", shape: bolt, radius: 3}}
  dart: {extends: arrow, params: {element: venom}, look: {color: "#9be564"}}
  shell: {extends: arrow, params: {splash: 45}, look: {color: "#ffb45e", shape: orb, radius: 5}}
  icicle: {extends: arrow, params: {chill: 0.5}, look: {color: "#7fd8ff"}}
  iceberg: {extends: icicle, params: {splash: 45}, look: {shape: orb, radius: 5}}

zones:
  valley:
    bounds: {min: [-480, -280], max: [480, 280]}
    start: on_entry
    look: {color: "#16281c"}
    waves: waves
    regions:
      camp: [{min: [-470, -260], max: [-370, -140]}]
      road:
        - {min: [-370, -220], max: [-120, -180]}
        - {min: [-160, -220], max: [-120, 180]}
        - {min: [-160, 140], max: [140, 180]}
        - {min: [100, -140], max: [140, 180]}
        - {min: [100, -140], max: [340, -100]}
        - {min: [300, -140], max: [340, 220]}
    entities:
      - {kind: keep, at: [320, 200]}
      - {kind: gate, at: [-370, -200]}
      - {kind: plot, at: [-200, -130]}
      - {kind: plot, at: [-80, -140]}
      - {kind: plot, at: [-210, 20]}
      - {kind: plot, at: [-70, 90]}
      - {kind: plot, at: [50, -40]}
      - {kind: plot, at: [50, 90]}
      - {kind: plot, at: [-10, 225]}
      - {kind: plot, at: [190, -50]}
      - {kind: plot, at: [220, -185]}
      - {kind: plot, at: [220, 70]}
      - {kind: plot, at: [390, 0]}

invariants:
  nobody is in debt: shared.gold >= 0 and shared.lives >= 0
  no plot is lost or doubled: count(keep) == 0 or count(site) == 11
  the camp is out of reach: all(c in creep, c.walked > 0 or c.health == c.max_health)
