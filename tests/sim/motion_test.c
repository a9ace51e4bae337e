// Free motion against the rule's formula, written out plainly, for random bodies and forces.
#include "sim/number/decimal.h"
#include "sim/number/vec.h"
#include "tests/support/dice.h"
#include "tests/support/play.h"

#include <criterion/criterion.h>

#define BODIES 11

typedef struct physics {
    unsigned dimensions;
    fo_number rate, drag, max_speed; // A max_speed of 0 is none.
    fo_vec gravity;
} physics;

typedef struct body {
    fo_vec position, velocity, force, shove;
} body;

static void move(const physics *p, body *b) {
    fo_vec v = fo_vec_add(b->velocity, b->shove);
    fo_vec a = fo_vec_add(v, fo_vec_divide(b->force, p->rate));
    if (p->max_speed && fo_length(v) <= p->max_speed) {
        a = fo_limit(a, p->max_speed);
    } else if (p->max_speed && fo_length(a) >= fo_length(v)) {
        a = v;
    }
    a = fo_vec_add(a, fo_vec_divide(p->gravity, p->rate));
    b->velocity = fo_vec_multiply(a, FO_ONE - fo_divide(p->drag, p->rate));
    b->position = fo_vec_add(b->position, fo_vec_divide(b->velocity, p->rate));
}

static fo_vec add_vec(fo_buffer *text, const char *before, dice *roll, unsigned dimensions) {
    fo_vec v = dice_vec_of_scale(roll, dimensions);
    fo_buffer_text(text, before);
    play_write_vec(text, v, dimensions);
    return v;
}

static physics write_rules(fo_buffer *text, dice *roll) {
    physics p = {.dimensions = 2 + (unsigned)(roll->seed % 2)};
    p.rate = fo_whole(dice_one_in(roll, 3) ? 60 : dice_between(roll, 1, 1000));
    p.drag = dice_one_in(roll, 2) ? dice_between(roll, 0, p.rate) : 0;
    p.max_speed = dice_one_in(roll, 2) ? fo_abs(dice_vec_of_scale(roll, 1).x) : 0;
    fo_buffer_format(text, "dimensions: %u\ntick_rate: %s\n", p.dimensions, fo_spell(p.rate).text);
    p.gravity = add_vec(text, "world:\n  gravity: ", roll, p.dimensions);
    add_vec(text, "\nmachines:\n  m:\n    vars:\n      force: ", roll, p.dimensions);
    add_vec(text, "\n      shove: ", roll, p.dimensions);
    fo_buffer_text(text,
                   "\n    states: {only: {tick: \"accelerate(force); push(self, shove)\"}}\n");
    fo_buffer_format(text, "kinds:\n  k:\n    machines: [m]\n    drag: %s\n",
                     fo_spell(p.drag).text);
    if (p.max_speed) {
        fo_buffer_format(text, "    max_speed: %s\n", fo_spell(p.max_speed).text);
    }
    return p;
}

static void write_bodies(fo_buffer *text, dice *roll, unsigned dimensions, body bodies[BODIES]) {
    fo_buffer_text(text, "entities:");
    for (body *b = bodies; b < bodies + BODIES; b++) {
        b->position = add_vec(text, "\n  - kind: k\n    at: ", roll, dimensions);
        b->velocity = add_vec(text, "\n    velocity: ", roll, dimensions);
        b->force = add_vec(text, "\n    vars:\n      force: ", roll, dimensions);
        b->shove = add_vec(text, "\n      shove: ", roll, dimensions);
    }
}

Test(motion, follows_the_formula_over_the_whole_range) {
    for (uint64_t seed = 0; seed < 600; seed++) {
        dice roll = {.seed = seed};
        fo_buffer text = {0};
        body bodies[BODIES];
        physics p = write_rules(&text, &roll);
        write_bodies(&text, &roll, p.dimensions, bodies);
        fo_game *game = play_game(text.bytes, false);
        fo_world *world = play_world((fo_world_def){.game = game, .portable = seed % 5 == 0});
        for (int tick = 1; tick <= 4; tick++) {
            play_ticks(world, 1);
            for (body *b = bodies; b < bodies + BODIES; b++) {
                fo_id id = b - bodies + 1;
                move(&p, b);
                REQUIRE(play_same(play_field(world, id, "velocity"), b->velocity), roll, tick);
                REQUIRE(play_same(play_field(world, id, "position"), b->position), roll, tick);
            }
        }
        fo_world_destroy(world);
        fo_game_destroy(game);
        fo_buffer_free(&text);
    }
}
