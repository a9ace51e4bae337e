// Random games of format 2. Their level is small and busy, so that lifts do carry and crush, and
// bodies do pile up. A `where` without a `within` is only ever asked of a small group.
#include "tests/support/grammar.h"

#include "sim/base/list.h"

static const grammar_rule rules[] = {
    // More numbers, vecs, bools, entities, groups, actions, statements and transitions.
    {'n', 4,
     "gold|len(bag)|max_health|shared.purse|ceil($n)|round($n)|pow($n, floor($n % "
     "4))|bag[$n]|$e.bag[0]|"
     "len($e.bag)|odds[$n]|jobs[$k].power|raid[$n].count|count($G)|count(players where $p)|"
     "best(players, other.gold).player|first_over($n)|path_distance($o)|reach($v)"},
    {'v', 1,
     "size|route[$n]|path_toward($o)|(path_toward($o) * 200)|glance($v)|$e.origin.position"},
    {'b', 2,
     "solid|in_region(water)|in_region(water, $v)|contains(bag, $n)|contains(route, $v)|$e.solid|"
     "($k == $k)|any(item in bag, item > $#)|all(row in jobs, row.power > alpha)|"
     "any(one in $G, one.flag)|all(one in players, one.gold > $#)"},
    {'e', 2,
     "origin|met[0]|nearest($G)|first($G)|best($G, $m)|$e.origin|met[$n]|seen($v)|"
     "first(players where $p).entity"},
    {'g', 3, "crate|lift|elite"},
    {'a', 3,
     "append(bag, $n)|append(met, $e)|job = $k|remove(bag, $n % 3)|bag[$n % 3] = $n|bag = $e.bag|"
     "if $b { clear(met) }|gold += 1|credit($e.player, gold, $n)|drop_through()|"
     "spend(shared.purse, $#, pong, $n, $v)|send($e, ping, $n, label: $k)|"
     "broadcast($G, pong, label: \\\"ice\\\")|damage($e, $#, by: $e)|damage($e, 1, label: $k)|"
     "strike($G, position, 40, 0.25, label: \\\"ice\\\")|max_health = 20 + $n|"
     "velocity = path_toward($o) * 300|if chance(0.03) { $r }"},
    {'r', 6,
     "become($K)|spawn($K, position + limit($v, 30), bag: bag)|slow($e, 0.25, 6t)|slow($e, 1)|"
     "spawn(raid[$n % 3].kind, position)|spawn(crate, position)"},
    {'s', 2,
     "$a; $a|if $b { return }; $a|for load in bag { beta += load; if $b { break }; $a }|"
     "for row in jobs { if row.name == job { alpha += row.power } }|"
     "for mate in $G { push(mate, limit(way, 50)); if $b { break } }|"
     "for mate in players where $p { beta += distance(mate); heal(mate, 1) }"},
    {'x', 3,
     "{signal: $h, do: \"job = signal.label; target = signal.origin; beta += signal.player\"}|"
     "{signal: pick, do: become(signal.label)}|"
     "{signal: died, do: \"credit(signal.player, gold, 1)\"}"},
    {'h', 2, "crushed|pick"},
    // Names, and the kinds among them.
    {'k', 5, "job|kind|hero|mage|jobs[job].rival|$e.job|raid[$n].kind"},
    {'K', 4, "elite|grunt|mage|job"},
    // Groups with conditions. A condition may not draw, so it has numbers and bools of its own.
    {'G', 3,
     "boss where $c|foe within 40|grunt within 25 where $c|foe within $# of limit($v, 200)|"
     "crate within 300 of position where $c|hero where $c"},
    {'m', 4,
     "$#|alpha|other.alpha|other.health|distance(other)|($m - $m)|($m * $m)|len(other.bag)|"
     "dot(toward(other), way)|count(boss where other.alpha > alpha)"},
    {'c', 3,
     "other.flag|(other.job == job)|(other != target)|($m < $m)|($m >= $m)|($c or $c)|(not $c)|"
     "clear_line(position, other.position)|in_state(other, busy)"},
    {'p', 3, "other.gold > gold|exists(other.entity)|distance(other) < 150"},
    // Goals that many askers share.
    {'o', 4, "first(hero)|first(boss)|route[2]|vec($#, 190)"},
    // What solid entities do on each tick.
    {'l', 5,
     "velocity = way * choose(now % 40 < 20, 30, -30)|velocity.y = 400 * sin(now * 15)|"
     "velocity.x = $# * 9|if every(7t) { solid = not solid }|accelerate(vec($#, $#) * 60)"},
    {'L', 2, "rising|falling"},
    // Places in the level, and gravity.
    {'Q', 4, "[$#, 150$z]|[100, 170$z]|[-70, 140$z]|$P"},
    {'F', 5, "[0, 900$z]|[0, 2500$z]|[0, -700$z]|[0, 0$z]|[$#, 1500$z]"},
    {'W', 1,
     "\n    params: {gain: $#}\n"
     "    vars:\n"
     "      {alpha: 1, beta: -2, way: [3, 4$z], flag: false, target: none, gold: 0,\n"
     "       job: {name: none}, bag: {list: number, max: 3}, met: {list: entity, max: 2}}\n"
     "    public: [job, bag]\n"
     "    personal: [gold]\n" GRAMMAR_STATES},
    // The solids and regions of a space.
    {'T', 1,
     "solids:\n"
     "      - {min: [-900, 200$y], max: [0, 220$Y]}\n"
     "      - {min: [0, 200$y], max: [900, 220$Y]}\n"
     "      - {min: [150, 0$y], max: [160, 200$Y]}\n"
     "      - {min: [-30, 120$y], max: [-20, 170$Y]}\n"
     "      - {min: [-60, 180$y], max: [20, 184$Y], type: one_way}\n"
     "      - {min: [30, 180$y], max: [70, 200$Y], type: $/}\n"
     "      - {min: [70, 180$y], max: [90, 200$Y]}\n"
     "      - {min: [-120, 170$y], max: [-75, 200$Y], type: $/}\n"
     "    regions: {water: [{min: [-50, 100$y], max: [40, 200$Y]}]}\n"},
};

static const char head[] =
    "name: random\n"
    "format: 2\n"
    "dimensions: $D\n"
    "world:\n"
    "    gravity: $F\n"
    "    $T"
    "inputs:\n"
    "  move: {type: vec, max: 9}\n"
    "  tilt: number\n"
    "  fire: {type: signal, buffer: 2t}\n"
    "  pick: {type: signal, options: [hero, mage], look: {aim: point}}\n"
    "player: {kind: hero, at: $Q, respawn: 2t, zone: hall, keep: [gold, bag, job]}\n"
    "shared: {score: 0, purse: 100}\n"
    "limits: {effects: 300000}\n"
    "tables:\n"
    "  odds: [$#, $#, $!]\n"
    "  route: [$P, $Q, $Q]\n"
    "  jobs: {hero: {power: $#, rival: mage}, mage: {power: $#, rival: elite}}\n"
    "  raid:\n"
    "    - {wave: 1, delay: 0t, kind: shot, count: 2, at: $Q}\n"
    "    - {wave: 2, delay: $t, kind: elite, count: 3, at: $Q}\n"
    "functions:\n"
    "  blend(p, q): let sum = p + q; sum / 2\n"
    "  first_over(least): for each in bag { if each > least { return each } }; -1\n"
    "  reach(along): let cast = ray(position, position + along); distance(cast.point)\n"
    "  glance(along): let cast = ray(position, position + along * 9, crate); cast.normal\n"
    "  seen(aim): let cast = ray(position, aim, boss where other.flag); cast.entity\n"
    "animations:\n"
    "  wave: {frames: 3, frame_time: 1.5t, loop: true, events: [{frame: 1, signal: ping}]}\n"
    "  jab: {frames: 2, frame_time: 2t, events: [{at: 3t, signal: pong}]}\n";

static const char machines[] =
    "machines:\n"
    "  mind:$W"
    "  mood:$W"
    "  fuse:\n"
    "    vars: {alpha: 1}\n"
    "    states: {lit: {tick: \"if ticks > 9 { despawn() }\"}}\n"
    "  rail:\n"
    "    vars: {way: [3, 4$z]}\n"
    "    states: {on: {tick: \"$l\"}}\n"
    "  shove:\n"
    "    states:\n"
    "      on:\n"
    "        tick: if at(20t) { size = size * 1.5 }; velocity.x += input.move.x * 20\n"
    "        transitions: [{signal: bump, do: \"push(signal.sender, signal.vector * -90)\"}]\n"
    "  shield:\n"
    "    vars: {soak: 3}\n"
    "    on_damage:\n"
    "      if label == \"ice\" or attacker.flag { amount *= $# }; soak -= amount; "
    "if soak > 0 { amount = 0 }\n"
    "    states: {up: {}}\n";

static const char kinds[] =
    "kinds:\n"
    "  hero: {machines: [mood, shove], health: 20, size: [8, 12$Y], grace: 3t, max_speed: 200}\n"
    "  mage: {extends: hero, params: {gain: $#}, seen_by: distance(other) < 200}\n"
    "  grunt:\n"
    "    {machines: [mind], tags: [foe], health: 30, size: [6, 6$Y], drag: 2, impact: 0.01,\n"
    "     apart: foe}\n"
    "  elite:\n"
    "    extends: grunt\n"
    "    machines: [mind, shield, shove]\n"
    "    mass: 3\n"
    "    apart: grunt where other.alpha >= alpha\n"
    "    touch:\n"
    "      - {group: \"hero where $c\", damage: \"abs($m)\", label: ice}\n"
    "      - {group: crate}\n"
    "  boss:\n"
    "    machines: [mood, shield, mind]\n"
    "    params: {gain: $!}\n"
    "    tags: [foe]\n"
    "    health: 500\n"
    "    max_fall: 90\n"
    "    bones: {arm: {at: $P, angle: alpha}, hand: {parent: arm, at: $P}}\n"
    "    parts: [{kind: claw, bone: hand}]\n"
    "  claw: {size: [20, 20$Y], touch: {group: foe, damage: 1}}\n"
    "  shot: {machines: [fuse], touch: {group: foe, damage: 2, once: true, label: ice}}\n"
    "  lance:\n"
    "    machines: [fuse]\n"
    "    size: [2, 2$Y]\n"
    "    touch:\n"
    "      - {group: grunt where other.health > alpha, damage: alpha, pierce: 2}\n"
    "      - {group: crate, once: true}\n"
    "  lift: {machines: [rail], size: [40, 8$Y], solid: true, flying: true}\n"
    "  ledge: {extends: lift, solid: one_way}\n"
    "  crate: {size: [12, 12$Y], solid: true, drag: 1, health: 9, touch: {group: foe}}\n";

static const char level[] =
    "entities:\n"
    "  - {kind: lift, at: [0, 160$z], vars: {way: [$#, $#$z]}}\n"
    "  - {kind: crate, at: [-8, 150$z]}\n"
    "  - {kind: crate, at: [-8, 139$z], size: [8, 10$Y]}\n"
    "  - {kind: elite, at: [10, 153$z], vars: {bag: [$#, $#]}}\n"
    "  - {kind: ledge, at: $Q}\n"
    "  - {kind: lift, at: $Q, size: [8, 40$Y]}\n"
    "  - {kind: grunt, count: 8, at: [0, 170$z], spread: [140, 25$z]}\n"
    "  - {kind: grunt, count: 3, at: $Q}\n"
    "  - {kind: grunt, count: $C, spread: [3000, 3000$z]}\n"
    "  - {kind: grunt, at: [$!, $!$z], velocity: [$!, $!$z]}\n"
    "  - {kind: boss, at: $Q, facing: -1}\n"
    "  - {kind: boss, at: $Q, zone: hall}\n"
    "  - {kind: lift, at: $Q, zone: hall}\n"
    "zones:\n"
    "  field:\n"
    "    repeat: true\n"
    "    waves: [{delay: $t, entities: [{kind: shot, growth: 0.5}, {kind: lance, at: $Q}]}]\n"
    "  siege: {waves: raid}\n"
    "  hall:\n"
    "    bounds: {min: [-130, -60$y], max: [400, 300$Y]}\n"
    "    $T"
    "    portals: [{min: [25, -300$y], max: [30, 300$Y], to: cave, at: [0, 0$z]}]\n"
    "    neighbours: [{zone: cave, offset: [-530, 0$z]}, {zone: cave, offset: [0, -360$z]}]\n"
    "  cave:\n"
    "    bounds: $B\n"
    "    neighbours: [{zone: hall, offset: [0, 360$z]}]\n"
    "    on_entry: $N\n"
    "    on_exit: $X\n"
    "    waves: [{entities: [{kind: grunt, count: 3, spread: [40, 40$z]}]}]\n";

const grammar grammar_of_format_2 = {{head, machines, kinds, level}, rules, FO_COUNT(rules)};
