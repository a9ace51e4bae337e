// Random games of format 1.
#include "tests/support/grammar.h"

#include "sim/base/list.h"

static const grammar_rule rules[] = {
    {'n', 8,
     "$#|$#|$!|alpha|beta|gain|ticks|position.x|now|health|input.tilt|shared.score|frame|facing|"
     "clock|pace|random()|random($n, $n)|($n + $n)|($n - $n)|($n * $n)|($n / $n)|($n % $n)|"
     "(-$n)|abs($n)|min($n, $n)|max($n, $n)|clamp($n, $n, $n)|floor($n)|sign($n)|sqrt($n)|sin($n)|"
     "cos($n)|atan2($n, $n)|length($v)|dot($v, $v)|distance($e)|distance($v)|$v.y|$e.alpha|"
     "$e.health|count($g)|choose($b, $n, $n)|time_in($e, busy)|clearance($v)|blend($n, $n)|"
     "cleared(cave)|round(field)|players"},
    {'v', 4,
     "way|position|velocity|vec($#, $#)|vec($n, $n)|input.move|$e.position|$e.velocity|$e.way|"
     "($v + $v)|($v - $v)|($v * $n)|($v / $n)|unit($v)|limit($v, $n)|perp($v)|rotate($v, $n)|"
     "mirror($v)|toward($e)|toward($v)|choose($b, $v, $v)|bounds.max|$e.size"},
    {'b', 3,
     "flag|chance(0.5)|grounded|($n < $n)|($n <= $n)|($n == $n)|($v != $v)|($e == $e)|(not $b)|"
     "(distance($e) < $n)|(length($v) >= $n)|($b and $b)|($b or $b)|exists($e)|every($t)|at($t)|"
     "in_state($e, busy)|animation_done|solid_at($v)|clear_line($v, $v)|($e.kind == grunt)|"
     "(outcome == none)|any(one in boss, one.alpha > alpha)|all(one in hero, one.flag)"},
    {'e', 5, "target|self|owner|nearest($g)|first($g)|entity($n)|$e.target"},
    {'g', 5, "grunt|boss|hero|shot|foe"},
    {'t', 5, "0t|1t|2.5t|4t|0.1s"},
    {'a', 3,
     "alpha = $n|beta += $n|way = $v|alpha *= $n|way.x -= $n|flag = $b|target = $e|facing = $n|"
     "accelerate($v)|accelerate(toward($e) * 300)|velocity = limit($v, 400)|push($e, $v)|"
     "send($e, ping, $n, $v)|send($e, pong)|broadcast(boss, ping, $n)|damage($e, $#)|heal($e, $n)|"
     "hit($e, limit($v, 50))|strike(boss, $v, $n, 0.25)|play(wave)|play(jab)|shared.score += $n|"
     "shared.score = $n|emit(flash, $v, $n)|flying = $b|immortal = $b|if chance(0.03) { $r }"},
    {'r', 12,
     "spawn(shot, position, $v)|spawn(lance, position, limit($v, 900), alpha: $n)|position = $v|"
     "spawn(grunt, position + $v)|strike(foe, position, 30, 1)|despawn()|slow($e, $n, $t)|"
     "freeze($e, 3t)|slow(cave, 0.5, 4t)|travel($e, cave, $v)|reset(field)|"
     "if flag { win() } else { play_on() }"},
    {'s', 3,
     "$a|$a|$a; $a|if $b { $a }|if $b { $a } else if $b { $a } else { $a; $a }|"
     "if $b { let held = $v; $a; way = held + way }|"
     "for i in 0..clamp($n, 0, 3) { $a; beta += i }|"
     "for other in boss { if $b { push(other, way) }; $a }"},
    {'d', 6, "idle|busy|early|late|[idle, late, early]|{idle: 1, early: 2.5}"},
    {'x', 7,
     "{when: \"$b\", to: $d}|{after: $t, do: \"$s\", to: $d}|"
     "{after: \"abs($n) % 5t\", when: \"$b\", to: $d}|"
     "{after: $t, to: [idle, early, late], repeat: false}|"
     "{signal: $h, do: \"target = signal.sender; $s\"}|"
     "{signal: $h, when: \"signal.value < $n\", do: way += signal.vector, to: $d}|"
     "{signal: $h, to: $d}"},
    {'h', 8, "ping|pong|hurt|landed|bump|touched|died|fire"},
    {'S', 1, "enter: \"$s\", tick: \"$s\", exit: \"$a\", transitions: [$x, $x]"},
    {'M', 1,
     "\n    params: {gain: $#}\n"
     "    vars: {alpha: 1, beta: -2, way: [3, 4$z], flag: false, target: none}\n" GRAMMAR_STATES},
    {'P', 1, "[$#, $#$z]"},
    {'N', 3, "keep|reset|ping"},
    {'X', 3, "keep|pause|clear"},
    {'B', 1, "{min: [-400, -300$y], max: [400, 300$Y]}"},
};

static const char game[] =
    "name: random\n"
    "dimensions: $D\n"
    "world:\n"
    "  gravity: $P\n"
    "  solids: [{min: [-900, 200$y], max: [900, 220$Y]}, {min: [150, 0$y], max: [160, 200$Y]}]\n"
    "inputs: {move: {type: vec, max: 9}, tilt: number, fire: {type: signal, buffer: 2t}}\n"
    "player: {kind: hero, respawn: 2t, zone: hall}\n"
    "shared: {score: 0}\n"
    "limits: {effects: 300000}\n"
    "functions: {\"blend(p, q)\": let sum = p + q; sum / 2}\n"
    "animations:\n"
    "  wave: {frames: 3, frame_time: 1.5t, loop: true, events: [{frame: 1, signal: ping}]}\n"
    "  jab: {frames: 2, frame_time: 2t, events: [{at: 3t, signal: pong}]}\n"
    "machines:\n"
    "  mind:$M"
    "  mood:$M"
    "  fuse:\n"
    "    vars: {alpha: 1}\n"
    "    states: {lit: {tick: \"if ticks > 9 { despawn() }\"}}\n"
    "kinds:\n"
    "  hero: {machines: [mood], health: 20, size: [8, 12$Y], grace: 3t, max_speed: 200}\n"
    "  grunt: {machines: [mind], tags: [foe], health: 30, size: [6, 6$Y], drag: 2, impact: 0.01}\n"
    "  boss:\n"
    "    machines: [mood, mind]\n"
    "    params: {gain: $!}\n"
    "    tags: [foe]\n"
    "    health: 500\n"
    "    max_fall: 90\n"
    "    bones: {arm: {at: $P, angle: alpha}, hand: {parent: arm, at: $P}}\n"
    "    parts: [{kind: claw, bone: hand}]\n"
    "  claw: {size: [20, 20$Y], touch: {group: foe, damage: 1}}\n"
    "  shot: {machines: [fuse], touch: {group: foe, damage: 2, once: true}}\n"
    "  lance: {machines: [fuse], size: [2, 2$Y], touch: {group: grunt, damage: 1, pierce: 2}}\n"
    "entities:\n"
    "  - {kind: grunt, count: $C, spread: [3000, 3000$z]}\n"
    "  - {kind: grunt, at: [$!, $!$z], velocity: [$!, $!$z]}\n"
    "  - {kind: boss, at: $P, facing: -1}\n"
    "  - {kind: boss, at: $P, zone: hall}\n"
    "zones:\n"
    "  field:\n"
    "    repeat: true\n"
    "    waves: [{delay: $t, entities: [{kind: shot, growth: 0.5}, {kind: lance, at: $P}]}]\n"
    "  hall:\n"
    "    bounds: $B\n"
    "    portals: [{min: [5, -300$y], max: [400, 300$Y], to: cave, at: [0, 0$z]}]\n"
    "  cave:\n"
    "    bounds: $B\n"
    "    on_entry: $N\n"
    "    on_exit: $X\n"
    "    waves: [{entities: [{kind: grunt, count: 3, spread: [40, 40$z]}]}]\n";

const grammar grammar_of_format_1 = {{game}, rules, FO_COUNT(rules)};
