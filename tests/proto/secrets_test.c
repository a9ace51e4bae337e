#include "sim/base/list.h"
#include "tests/proto/audience.h"

#include <criterion/criterion.h>
#include <stdio.h>

enum { EXPOSED_AT = 40, PLAYERS = 3 };

// Players 1 and 2 are one team, and player 3 another, which alone sees the spy until it is exposed
// on tick 40. `secret` goes into all that is hidden from the first team, and into nothing else.
static const char ambush[] =
    "format: 2\n"
    "constants: {secret: %d}\n"
    "player: {kind: hero, at: [0, 0], keep: [ammo, team]}\n"
    "shared: {marked: none}\n"
    "public: [marked]\n"
    "machines:\n"
    "  hero:\n"
    "    vars: {team: 0, ammo: 0, prey: none, hunch: none}\n"
    "    public: [team, ammo, prey, hunch]\n"
    "    personal: [ammo, hunch]\n"
    "    states:\n"
    "      on:\n"
    "        tick: |\n"
    "          if player == 3 { team = 1; ammo = secret } else { ammo = 10 * player }\n"
    "          prey = first(spy); hunch = prey; shared.marked = prey\n"
    "  spy:\n"
    "    vars: {exposed: false}\n"
    "    states:\n"
    "      on:\n"
    "        tick: |\n"
    "          exposed = now >= 40t\n"
    "          if exposed { position = vec(5, 5) } else {\n"
    "            position = vec(secret, ticks)\n"
    "            emit(\"whisper\", position, secret)\n"
    "            if every(7t) and now < 30t { spawn(mole, position) }\n"
    "          }\n"
    "  mole: {states: {on: {tick: 'emit(\"squeak\", position, secret); despawn()'}}}\n"
    "  radio: {states: {on: {tick: 'if now < 40t { emit(\"beep\", position) }'}}}\n"
    "kinds:\n"
    "  hero: {machines: [hero]}\n"
    "  spy:\n"
    "    machines: [spy]\n"
    "    seen_by: other.team == 1 or exposed\n"
    "    bones: {back: {at: [1, 0]}}\n"
    "    parts: [{kind: radio, bone: back}]\n"
    "  radio: {machines: [radio]}\n"
    "  mole: {machines: [mole], seen_by: other.team == 1}\n"
    "entities: [{kind: spy, at: [0, 0]}]\n";

static show open_ambush(int secret) {
    char text[sizeof ambush + 16];
    (void)snprintf(text, sizeof text, ambush, secret);
    show stage = open_show(text, 0);
    for (int player = 1; player <= PLAYERS; player++) {
        step_show(&stage, &(fo_input){FO_JOIN, .tick = player, .player = player, .name = "p"});
    }
    return stage;
}

// Every byte that one client is sent before the spy is exposed.
static fo_buffer bytes_sent(int secret, fo_follower_def def) {
    show stage = open_ambush(secret);
    // A client who sees the spy comes first, so that there is a feed which must not be shared.
    fo_follower_def insider = def;
    insider.player = 3;
    viewer seats[] = {seat_viewer(&stage, insider), seat_viewer(&stage, def)};
    fo_buffer all = {0};
    for (int tick = PLAYERS; tick < EXPOSED_AT; tick++) {
        watch(&seats[0]);
        if (tick % 16 < 11 && watch(&seats[1])) { // It stalls, so it gets full frames too.
            fo_buffer_add(&all, seats[1].frame.bytes, seats[1].frame.size);
        }
        step_show(&stage, NULL);
    }
    unseat_viewer(&seats[0]);
    unseat_viewer(&seats[1]);
    close_show(&stage);
    return all;
}

static bool depends_on_the_secret(fo_follower_def def) {
    fo_buffer a = bytes_sent(17, def), b = bytes_sent(23, def);
    cr_assert(a.size > 0 && !a.failed && !b.failed);
    bool differs = a.size != b.size || memcmp(a.bytes, b.bytes, a.size) != 0;
    fo_buffer_free(&a);
    fo_buffer_free(&b);
    return differs;
}

Test(secrets, no_byte_depends_on_what_is_hidden_in_any_encoding_view_or_rate) {
    const fo_view views[] = {{FO_SEE_DEFAULT}, {FO_SEE_ALL}, {.radius = 900 * FO_ONE}};
    for (fo_encoding encoding = FO_WIRE_PLAIN; encoding <= FO_WIRE_PACKED; encoding++) {
        for (size_t i = 0; i < 2 * FO_COUNT(views); i++) {
            fo_follower_def def = {encoding, i % 2 ? 12 : 0, views[i / 2]};
            cr_assert_not(depends_on_the_secret(def), "a spectator, %d %zu", encoding, i);
            def.sees_hidden = true;
            cr_assert(depends_on_the_secret(def));
            def.player = 1; // A player is held to the game's rule, whatever its token.
            cr_assert_not(depends_on_the_secret(def), "player 1, %d %zu", encoding, i);
            def.player = 3;
            cr_assert(depends_on_the_secret(def));
        }
    }
}

Test(secrets, nothing_names_a_hidden_entity_or_tells_of_its_events) {
    const char *signs[] = {"spy",  "radio",      "mole",        "whisper",      "squeak",
                           "beep", "\"prey\":1", "\"hunch\":1", "\"marked\":1", "died"};
    fo_buffer outsider = bytes_sent(17, (fo_follower_def){FO_WIRE_JSON, .player = 1});
    fo_buffer insider = bytes_sent(17, (fo_follower_def){FO_WIRE_JSON, .player = 3});
    for (size_t i = 0; i < FO_COUNT(signs); i++) {
        cr_assert_not(strstr(outsider.bytes, signs[i]), "%s", signs[i]);
        cr_assert(strstr(insider.bytes, signs[i]), "%s", signs[i]);
    }
    fo_buffer_free(&outsider);
    fo_buffer_free(&insider);
}

Test(secrets, those_who_see_the_same_share_a_feed_and_each_gets_its_own_personal_vars) {
    show stage = open_ambush(17);
    viewer seats[PLAYERS];
    for (int i = 0; i < PLAYERS; i++) {
        seats[i] = seat_viewer(&stage, (fo_follower_def){FO_WIRE_PACKED, .player = i + 1});
    }
    for (int tick = PLAYERS + 1; tick <= 70; tick++) {
        step_show(&stage, NULL);
        for (int i = 0; i < PLAYERS; i++) {
            cr_assert(watch(&seats[i]));
            const fo_client_world *seen = seen_by(&seats[i]);
            double ammo = fo_datum_number(fo_datum_get(seen->personal, "ammo"), -1);
            cr_assert_eq(ammo, i == 2 ? 17 : 10 * (i + 1));
            cr_assert_eq(fo_client_find(seen, 1) != NULL, i == 2 || tick >= EXPOSED_AT, "%d", tick);
            cr_assert_eq(seats[i].was_full, tick == PLAYERS + 1 || (i == 2 && tick == 60), "%d",
                         tick);
        }
        // They are looked at again on each second's first tick.
        cr_assert_eq(fo_feeds_count(stage.feeds), tick < 60 ? 2 : 1, "%d", tick);
    }
    for (int i = 0; i < PLAYERS; i++) {
        unseat_viewer(&seats[i]);
    }
    close_show(&stage);
}
