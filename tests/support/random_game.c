// A game is grown from a grammar. In a form, `$` and a letter stand for one of that letter's forms.
#include "tests/support/random_game.h"

#include "sim/base/list.h"
#include "sim/number/decimal.h"
#include "tests/support/dice.h"

#define DEEPEST 7 // From here on a rule gives one of its first forms, which end the growth.

typedef struct rule {
    char letter;
    uint32_t plain_count;
    const char *forms; // Parted by `|`.
} rule;

static const rule rules[] = {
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
     "    vars: {alpha: 1, beta: -2, way: [3, 4$z], flag: false, target: none}\n"
     "    initial: idle\n"
     "    states:\n"
     "      idle: {$S}\n"
     "      busy:\n"
     "        vars: {heat: 1}\n"
     "        tick: \"heat += $n; alpha += heat\"\n"
     "        transitions: [$x, {signal: ping, do: heat = 0}, {signal: pong, do: heat -= 1}]\n"
     "        initial: early\n"
     "        states:\n"
     "          early: {$S}\n"
     "          late: {$S}\n"},
    {'P', 1, "[$#, $#$z]"},
    {'N', 3, "keep|reset|ping"},
    {'X', 3, "keep|pause|clear"},
    {'B', 1, "{min: [-400, -300$y], max: [400, 300$Y]}"},
};

static const char game_form[] =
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

typedef struct grower {
    dice roll;
    bool solid; // In three dimensions.
    unsigned crowd;
    fo_buffer *text;
} grower;

static void grow(grower *g, const char *form, unsigned depth);

static void grow_one_of(grower *g, const char *forms, uint32_t count, unsigned depth) {
    for (uint32_t skipped = dice_below(&g->roll, count); skipped > 0; forms++) {
        skipped -= *forms == '|';
    }
    grow(g, forms, depth + 1);
}

static void grow_rule(grower *g, char letter, unsigned depth) {
    const rule *found = rules;
    while (found->letter != letter) {
        found++;
        FO_ASSERT(found < rules + FO_COUNT(rules));
    }
    uint32_t count = 1;
    for (const char *at = found->forms; *at; at++) {
        count += *at == '|';
    }
    grow_one_of(g, found->forms, depth < DEEPEST ? count : found->plain_count, depth);
}

// Some letters are not rules. The last three give a vec in data its third component, if any.
static void grow_letter(grower *g, char letter, unsigned depth) {
    switch (letter) {
    case '#': // A number of the size that games use.
        fo_buffer_text(g->text, fo_spell(dice_between(&g->roll, -400, 400) * FO_ONE / 8).text);
        break;
    case '!':
        fo_buffer_text(g->text, fo_spell(dice_number(&g->roll)).text);
        break;
    case 'C':
        fo_buffer_format(g->text, "%u", g->crowd);
        break;
    case 'D':
        fo_buffer_text(g->text, g->solid ? "3" : "2");
        break;
    case 'y':
        fo_buffer_text(g->text, g->solid ? ", -40" : "");
        break;
    case 'Y':
        fo_buffer_text(g->text, g->solid ? ", 40" : "");
        break;
    case 'z':
        fo_buffer_text(g->text, g->solid ? ", 2" : "");
        break;
    default:
        grow_rule(g, letter, depth);
    }
}

static void grow(grower *g, const char *form, unsigned depth) {
    for (; *form && *form != '|'; form++) {
        if (*form == '$') {
            grow_letter(g, *++form, depth);
        } else {
            fo_buffer_add(g->text, form, 1);
        }
    }
}

void write_random_game(uint64_t seed, unsigned crowd, fo_buffer *text) {
    grow(&(grower){{.seed = seed}, seed % 3 == 2, crowd, text}, game_form, 0);
}

static fo_input rare_input(dice *roll, fo_vec way) {
    fo_id id = 1 + dice_below(roll, 40);
    const fo_input choices[] = {
        {.type = FO_LEAVE},
        {.type = FO_SPAWN, .name = "boss", .text = "cave", .vector = way},
        {.type = FO_SEND, .entity = id, .name = "ping", .vector = way},
        {.type = FO_EDIT, .entity = id, .name = "health", .value.type = FO_NUMBER},
        {.type = FO_EDIT, .entity = id, .name = "position", .value = {FO_VEC, .vec = way}},
    };
    return choices[dice_below(roll, FO_COUNT(choices))];
}

size_t random_inputs(uint64_t seed, int64_t tick, fo_input inputs[RANDOM_INPUTS_MAX]) {
    dice roll = {.seed = seed, .rolls = (uint64_t)tick << 32};
    size_t count = dice_below(&roll, RANDOM_INPUTS_MAX + 1);
    for (size_t i = 0; i < count; i++) {
        fo_vec way = dice_vec(&roll, 2);
        fo_value number = {.type = FO_NUMBER, .cell = dice_number(&roll)};
        const fo_input choices[] = {
            {.type = FO_JOIN, .name = "ann"},
            {.type = FO_SET, .name = "move", .value = {.type = FO_VEC, .vec = way}},
            {.type = FO_SET, .name = "tilt", .value = number},
            {.type = FO_SIGNAL, .name = "fire", .value = number, .vector = way},
        };
        inputs[i] = choices[dice_below(&roll, FO_COUNT(choices))];
        if (dice_one_in(&roll, 8)) {
            inputs[i] = rare_input(&roll, way);
        }
        inputs[i].tick = tick;
        inputs[i].player = inputs[i].type < FO_SPAWN ? 1 + dice_below(&roll, 2) : 0;
    }
    return count;
}
