#include "sim/number/vec.h"
#include "tests/proto/audience.h"
#include "tests/support/play.h"

#include <criterion/criterion.h>

#define STEP (FO_ONE / 16)
#define PACKED .encoding = FO_WIRE_PACKED

static const fo_input join = {FO_JOIN, .tick = 1, .player = 1, .name = "Zoë"};
static const fo_input go_left = {FO_SET, .tick = 1, .player = 1, .name = "move",
                                 .value = {FO_VEC, .vec = {{-FO_ONE}}}};

static bool is_same_frame(const viewer *a, const viewer *b) {
    return a->frame.size == b->frame.size &&
           memcmp(a->frame.bytes, b->frame.bytes, a->frame.size) == 0;
}

Test(feed, late_and_stalled_viewers_get_one_full_frame_and_then_share_the_stream) {
    show stage = open_show(NULL, 1);
    viewer steady = seat_viewer(&stage, (fo_follower_def){PACKED});
    viewer fitful = seat_viewer(&stage, (fo_follower_def){PACKED});
    for (int tick = 1; tick <= 300; tick++) {
        step_show(&stage, tick == 5 ? &join : NULL);
        cr_assert(watch(&steady));
        cr_assert_eq(steady.was_full, tick == 1);
        assert_true_to(&stage, &steady, STEP);
        cr_assert_eq(seen_by(&steady)->entity_count, count_entities(stage.world));
        if (tick % 20 >= 7) {
            cr_assert(watch(&fitful));
            cr_assert_eq(fitful.was_full, tick % 20 == 7);
            cr_assert_eq(is_same_frame(&steady, &fitful), !fitful.was_full);
            assert_true_to(&stage, &fitful, STEP);
            cr_assert_not(watch(&fitful));
        }
        cr_assert_eq(fo_feeds_count(stage.feeds), 1);
    }
    unseat_viewer(&steady);
    unseat_viewer(&fitful);
    cr_assert_eq(fo_feeds_count(stage.feeds), 0);
    close_show(&stage);
}

Test(feed, a_lower_rate_sends_fewer_frames_and_every_event) {
    show stage = open_show(NULL, 2);
    viewer seat = seat_viewer(&stage, (fo_follower_def){PACKED, .rate = 7});
    cr_assert(watch(&seat));
    int frames = 0, events = 0;
    for (int tick = 1; tick <= 180; tick++) {
        step_show(&stage, NULL);
        if (watch(&seat)) {
            frames++;
            cr_assert_not(seat.was_full);
            assert_true_to(&stage, &seat, STEP);
            for (size_t i = 0; i < seen_by(&seat)->event_count; i++) {
                fo_client_row event = fo_client_event(seen_by(&seat), i);
                cr_assert_eq(fo_client_get(event, "number").number, ++events);
                cr_assert_str_eq(fo_client_get(event, "name").name, "splash");
            }
        }
    }
    cr_assert_eq(frames, 3 * 7);
    cr_assert_eq(events, 2 * 180 / 3); // Two fountains, each on every third tick.

    step_show(&stage, NULL);
    cr_assert_not(watch(&seat));
    fo_feeds_publish(stage.feeds, stage.world, true);
    cr_assert(watch(&seat), "a pause shows its own tick");
    cr_assert_eq(seen_by(&seat)->event_count, 2);
    fo_feeds_publish(stage.feeds, stage.world, true);
    cr_assert_not(watch(&seat));
    unseat_viewer(&seat);
    close_show(&stage);
}

Test(feed, a_player_sees_only_its_room_and_its_events_at_any_rate) {
    for (unsigned rate = 10; rate <= 60; rate += 50) {
        show stage = open_show(NULL, 3);
        viewer seat = seat_viewer(&stage, (fo_follower_def){PACKED, .rate = rate, .player = 1});
        int full_frames = watch(&seat), events = 0;
        const char *room = NULL;
        for (int tick = 1; tick <= 60; tick++) {
            step_show(&stage, tick == 1 ? &join : tick == 2 ? &go_left : NULL);
            if (!watch(&seat)) {
                continue;
            }
            const fo_client_world *seen = seen_by(&seat);
            assert_true_to(&stage, &seat, STEP);
            cr_assert_eq(seen->you, fo_world_player_entity(stage.world, 1));
            room = fo_client_find(seen, seen->you)->zone;
            for (size_t i = 0; i < seen->entity_count; i++) {
                cr_assert_str_eq(seen->entities[i].zone, room);
            }
            for (size_t i = 0; i < seen->event_count; i++, events++) {
                cr_assert_str_eq(fo_client_get(fo_client_event(seen, i), "zone").name, room);
            }
            full_frames += seat.was_full;
        }
        cr_assert_str_eq(room, "cellar");
        cr_assert_eq(full_frames, 2);
        cr_assert_eq(events, 60 / 3); // Either room has one fountain.
        unseat_viewer(&seat);
        close_show(&stage);
    }
}

Test(feed, a_radius_follows_the_player_and_holds_exactly_those_within_it) {
    const fo_number radius = 75 * FO_ONE;
    show stage = open_show(NULL, 4);
    viewer near =
        seat_viewer(&stage, (fo_follower_def){PACKED, .view.radius = radius, .player = 1});
    viewer yard = seat_viewer(&stage, (fo_follower_def){PACKED, .view = {FO_SEE_ZONE, "yard"}});
    fo_input go_right = go_left;
    go_right.value.vec.x = FO_ONE;
    bool saw_statue = false;
    for (int tick = 1; tick <= 240; tick++) {
        step_show(&stage, tick == 1 ? &join : tick == 40 ? &go_right : NULL);
        cr_assert(watch(&near) && watch(&yard));
        cr_assert_eq(near.was_full, tick == 1);
        assert_true_to(&stage, &near, STEP);
        fo_vec center = play_field(stage.world, seen_by(&near)->you, "position");
        size_t inside = 0;
        for (size_t i = 0; i < seen_by(&yard)->entity_count; i++) {
            const fo_client_entity *entity = &seen_by(&yard)->entities[i];
            fo_vec at = play_field(stage.world, entity->id, "position");
            bool is_inside = fo_length(fo_vec_subtract(at, center)) <= radius;
            cr_assert_eq(fo_client_find(seen_by(&near), entity->id) != NULL, is_inside);
            saw_statue |= is_inside && strcmp(entity->kind, "statue") == 0;
            inside += is_inside;
        }
        cr_assert_eq(seen_by(&near)->entity_count, inside);
    }
    cr_assert(saw_statue, "an old id comes into view among newer ones");
    unseat_viewer(&near);
    unseat_viewer(&yard);
    close_show(&stage);
}

Test(feed, an_unknown_zone_is_refused_with_a_suggestion) {
    show stage = open_show(NULL, 0);
    fo_error error;
    fo_follower_def def = {.view = {FO_SEE_ZONE, "celar"}};
    cr_assert_null(fo_follower_create(stage.feeds, &def, &error));
    cr_assert_str_eq(error.message, "the game has no zone \"celar\"; did you mean \"cellar\"?");
    close_show(&stage);
}

Test(feed, a_cut_starts_an_epoch_even_when_the_old_game_is_gone) {
    show stage = open_show(NULL, 5);
    viewer seat =
        seat_viewer(&stage, (fo_follower_def){FO_WIRE_JSON, .view = {FO_SEE_ZONE, "yard"}});
    step_show(&stage, NULL);
    cr_assert(watch(&seat));
    fo_world_destroy(stage.world);
    fo_game_destroy(stage.game);
    stage.game =
        play_game("{name: b, kinds: {rock: {}}, entities: [{kind: rock, at: [1, 2]}]}", false);
    stage.world = play_world((fo_world_def){.game = stage.game});
    fo_feeds_cut(stage.feeds, stage.world);
    cr_assert(watch(&seat));
    cr_assert_str_eq(seat.frame.bytes,
                     "{\"type\":\"frame\",\"epoch\":1,\"tick\":0,\"full\":true,\"entities\":[],"
                     "\"removed\":[],\"outcome\":null,\"players\":[]}");
    unseat_viewer(&seat);
    close_show(&stage);
}

Test(feed, a_delta_holds_what_changed_and_says_when_a_key_is_back_at_its_default) {
    show stage =
        open_show("name: turn\n"
                  "machines: {m: {states: {s: {tick: 'facing = choose(now == 2, -1, 1)'}}}}\n"
                  "kinds: {k: {machines: [m]}}\n"
                  "entities: [{kind: k, at: [0, 0]}]\n",
                  0);
    viewer seat = seat_viewer(&stage, (fo_follower_def){FO_WIRE_JSON});
    const char *entities[] = {"\"kind\":\"k\"", "[{\"id\":1,\"facing\":-1}]",
                              "[{\"id\":1,\"facing\":1}]", "\"entities\":[],\"removed\":[]}"};
    for (size_t i = 0; i < 4; i++) {
        step_show(&stage, NULL);
        cr_assert(watch(&seat));
        cr_assert(strstr(seat.frame.bytes, entities[i]), "%s", seat.frame.bytes);
    }
    unseat_viewer(&seat);
    close_show(&stage);
}

// Two worlds that differ in the seed and in private vars alone look the same, byte for byte.
Test(feed, neither_the_seed_nor_a_private_var_reaches_the_wire) {
    const char *text = "name: safe\n"
                       "shared: {secret_sum: 0}\n"
                       "machines:\n"
                       "  m:\n"
                       "    vars: {age: 0, secret: 0}\n"
                       "    public: [age]\n"
                       "    states:\n"
                       "      s:\n"
                       "        vars: {secret_too: 0}\n"
                       "        tick: age += 1; secret = random(); secret_too = random();"
                       " shared.secret_sum += random()\n"
                       "kinds: {k: {machines: [m]}}\n"
                       "entities: [{kind: k, at: [0, 0], velocity: [5, 0]}]\n";
    for (fo_encoding encoding = FO_WIRE_PLAIN; encoding <= FO_WIRE_PACKED; encoding++) {
        show a = open_show(text, 111), b = open_show(text, 222);
        viewer of_a = seat_viewer(&a, (fo_follower_def){encoding});
        viewer of_b = seat_viewer(&b, (fo_follower_def){encoding});
        for (int tick = 1; tick <= 10; tick++) {
            cr_assert(is_same_frame(&of_a, &of_b)); // The welcome, the first time.
            for (size_t at = 0; at < of_a.frame.size; at++) {
                cr_assert_neq(strncmp(of_a.frame.bytes + at, "secret", 6), 0);
            }
            step_show(&a, NULL);
            step_show(&b, NULL);
            cr_assert(watch(&of_a) && watch(&of_b));
        }
        cr_assert_neq(play_field(a.world, 1, "vars.secret").x,
                      play_field(b.world, 1, "vars.secret").x);
        unseat_viewer(&of_a);
        unseat_viewer(&of_b);
        close_show(&a);
        close_show(&b);
    }
}

static fo_datum key_of_frame(const viewer *seat, const char *key) {
    const uint8_t *bytes = (const uint8_t *)seat->frame.bytes;
    return fo_datum_get((fo_datum){bytes, bytes + seat->frame.size}, key);
}

// Entity 1 walks out of view on tick 7, 2 despawns on tick 8, and 3 rings from tick 4 to 10.
Test(feed, a_frame_says_who_died_and_when_events_and_animations_began) {
    show stage = open_show(
        "animations: {ring: {frames: 2, frame_time: 3t}}\n"
        "machines:\n"
        "  walk: {states: {on: {tick: 'velocity = vec(60, 0)'}}}\n"
        "  bell: {states: {on: {tick: 'if now == 4t { play(ring); emit(\"ding\") }'}}}\n"
        "  fade: {states: {on: {tick: 'if now == 8t { despawn() }'}}}\n"
        "kinds: {walker: {machines: [walk]}, ghost: {machines: [fade]}, bell: {machines: [bell]}}\n"
        "entities: [{kind: walker, at: [0, 0]}, {kind: ghost, at: [0, 0]}, {kind: bell, at: [0, "
        "0]}]",
        0);
    fo_follower_def def = {PACKED, .rate = 20, .view = {.radius = 13 * FO_ONE / 2}};
    viewer seat = seat_viewer(&stage, def);
    cr_assert(watch(&seat));
    for (int tick = 1; tick <= 12; tick++) {
        step_show(&stage, NULL);
        if (!watch(&seat)) {
            continue;
        }
        const fo_client_world *seen = seen_by(&seat);
        fo_datum died = key_of_frame(&seat, "died");
        cr_assert_eq(seen->entity_count, tick < 9 ? 3 : 1);
        cr_assert_eq(fo_datum_count(died), tick == 9);
        cr_assert(tick != 9 || fo_datum_number(fo_datum_at(died, 0), 0) == 2);
        cr_assert_eq(fo_client_get(fo_client_event(seen, 0), "tick").number, tick == 6 ? 4 : 0);
        cr_assert_eq(fo_client_get(fo_client_find(seen, 3)->row, "animated_at").number,
                     tick == 6 || tick == 9 ? 4 : 0);
    }
    unseat_viewer(&seat);
    close_show(&stage);
}
