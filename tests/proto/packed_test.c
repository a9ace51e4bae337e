#include "proto/wire/reply.h"
#include "tests/proto/audience.h"
#include "tests/support/random_game.h"

#include <criterion/criterion.h>

static const fo_follower_def packed = {.encoding = FO_WIRE_PACKED};

Test(packed, carries_values_from_the_whole_range_at_any_step) {
    const struct {
        const char *text;
        fo_number step;
    } steps[] = {{"0.0625", FO_ONE / 16}, {"0.00002", 1}, {"3", 3 * FO_ONE}, {"0.1", 6554}};
    for (uint64_t seed = 0; seed < 12; seed++) {
        fo_buffer text = {0};
        write_random_game(seed, 20, &text);
        fo_buffer_format(&text, "\nlook: {step: %s}\n", steps[seed % 4].text);
        show stage = open_show(text.bytes, seed);
        fo_follower_def all_seeing = {.encoding = FO_WIRE_PACKED, .sees_hidden = true};
        viewer seat = seat_viewer(&stage, all_seeing);
        for (int64_t tick = 1; tick <= 40; tick++) {
            fo_input inputs[RANDOM_INPUTS_MAX];
            size_t count = random_inputs(seed, tick, inputs);
            cr_assert(fo_world_step(stage.world, inputs, count, NULL));
            fo_feeds_publish(stage.feeds, stage.world, false);
            if (tick % 10) {
                cr_assert(watch(&seat));
                assert_true_to(&stage, &seat, steps[seed % 4].step);
                cr_assert_eq(seen_by(&seat)->entity_count, count_entities(stage.world));
            }
        }
        unseat_viewer(&seat);
        close_show(&stage);
        fo_buffer_free(&text);
    }
}

// Every moth curves along both axes on every tick, and changes state now and then.
Test(packed, a_thousand_steering_entities_take_under_1116_bytes_a_frame) {
    show stage =
        open_show("name: moths\n"
                  "machines:\n"
                  "  lamp: {states: {circling: {tick: 'velocity = rotate(vec(150, 0), now)'}}}\n"
                  "  moth:\n"
                  "    initial: drawn\n"
                  "    states:\n"
                  "      drawn:\n"
                  "        tick: accelerate(toward(first(lamp)) * 280)\n"
                  "        transitions: [{after: 'random(1s, 4s)', to: dazed}]\n"
                  "      dazed: {transitions: [{after: 0.5s, to: drawn}]}\n"
                  "kinds: {lamp: {machines: [lamp]}, moth: {machines: [moth], drag: 1}}\n"
                  "entities:\n"
                  "  - {kind: lamp, at: [0, 0]}\n"
                  "  - {kind: moth, at: [0, 0], count: 1000, spread: [1500, 1500]}\n",
                  7);
    viewer seat = seat_viewer(&stage, packed);
    size_t bytes = 0, frames = 300;
    for (size_t i = 0; i < frames; i++) {
        step_show(&stage, NULL);
        cr_assert(watch(&seat));
        bytes += 4 + seat.frame.size;
    }
    assert_true_to(&stage, &seat, FO_ONE / 16);
    cr_assert_eq(seen_by(&seat)->entity_count, 1001);
    cr_assert_leq(bytes / frames, 1116, "%zu bytes a frame", bytes / frames);
    unseat_viewer(&seat);
    close_show(&stage);
}

static void read_everything(fo_decoder *decoder) {
    const fo_client_world *world = fo_decoder_sample(decoder, 0.01, 0.03);
    for (size_t i = 0; i < world->entity_count; i++) {
        const char *path;
        for (size_t n = 0; (path = fo_client_path(world->entities[i].row, n)); n++) {
            (void)fo_client_get(world->entities[i].row, path);
        }
    }
}

// Reads a welcome, a full frame and a delta, from memory of just their size for the sanitizers.
static bool survives(const fo_buffer messages[3]) {
    fo_decoder *decoder = fo_decoder_create();
    bool is_read = true;
    for (size_t i = 0; is_read && i < 3; i++) {
        void *copy = malloc(messages[i].size + !messages[i].size);
        cr_assert(copy);
        memcpy(copy, messages[i].bytes, messages[i].size);
        fo_client_world before = *fo_decoder_world(decoder);
        is_read = fo_decoder_read(decoder, copy, messages[i].size) != FO_CLIENT_ENDED;
        cr_assert(is_read || fo_decoder_world(decoder)->entities == before.entities);
        free(copy);
        read_everything(decoder);
    }
    fo_decoder_destroy(decoder);
    return is_read;
}

Test(packed, the_c_client_refuses_a_message_cut_short_and_survives_any_changed_byte) {
    show stage = open_show(NULL, 8);
    viewer seat = seat_viewer(&stage, packed);
    fo_buffer messages[3] = {0};
    for (size_t i = 0; i < 3; i++) {
        fo_buffer_add(&messages[i], seat.frame.bytes, seat.frame.size);
        for (int tick = 0; tick < (i ? 1 : 12); tick++) {
            step_show(&stage, NULL);
        }
        cr_assert(watch(&seat));
    }
    cr_assert(survives(messages));
    for (fo_buffer *message = messages; message < messages + 3; message++) {
        size_t size = message->size;
        for (size_t at = 0; at < size; at += message == messages ? 3 : 1) {
            message->size = at;
            cr_assert_not(survives(messages));
            message->size = size;
            char flip = (char)(at % 2 ? 0xff : 1 << (at / 2 % 8));
            message->bytes[at] ^= flip;
            survives(messages);
            message->bytes[at] ^= flip;
        }
    }
    for (size_t i = 0; i < 3; i++) {
        fo_buffer_free(&messages[i]);
    }
    unseat_viewer(&seat);
    close_show(&stage);
}

// It moves one unit a tick, and on tick 20 jumps ahead by 1000.
Test(packed, the_c_client_interpolates_motion_but_not_a_teleport) {
    show stage =
        open_show("name: hop\n"
                  "machines: {m: {states: {s: {tick: 'if now == 20 { position.x += 1000 }'}}}}\n"
                  "kinds: {k: {machines: [m]}}\n"
                  "entities: [{kind: k, at: [0, 0], velocity: [60, 0]}]\n",
                  0);
    viewer seat = seat_viewer(&stage, packed);
    double shown = 0;
    int between = 0;
    for (int pass = 0; pass < 4 * 50; pass++) {
        if (pass % 4 == 0 && pass < 4 * 40) {
            step_show(&stage, NULL);
            cr_assert(watch(&seat));
        }
        const fo_client_world *world = fo_decoder_sample(seat.decoder, 1.0 / 240, 2.0 / 60);
        double tick = world->tick, expected = tick >= 20 ? tick + 1000 : tick > 19 ? 19 : tick;
        cr_assert_float_eq(world->entities->position[0], expected, 1e-6, "at %f", tick);
        cr_assert(tick >= shown && tick > seen_by(&seat)->tick - 3);
        between += tick > 19 && tick < 20;
        shown = tick;
    }
    cr_assert_geq(between, 3);
    cr_assert_eq(shown, 40, "it comes to rest on the last frame");
    unseat_viewer(&seat);
    close_show(&stage);
}
