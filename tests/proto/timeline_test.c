#include "tests/proto/story.h"
#include "tests/support/dice.h"
#include "tests/support/random_game.h"

#include <string.h>

#define PLENTY ((size_t)64 << 20)

static const fo_input swarm = {FO_SEND, .entity = 1, .name = "swarm"};

static void check_recording_ends_as_play_did(story *s) {
    uint64_t hash = story_hash(s);
    int64_t tick = story_tick(s);
    story_stop(s);
    fo_recording *recording = open_recording(&s->file);
    cr_assert_null(fo_recording_about(recording)->warning);
    cr_assert_eq(fo_recording_about(recording)->last_tick, tick);
    cr_assert_eq(replay_all(recording), hash);
    fo_recording_close(recording);
}

Test(timeline, a_rewind_leaves_the_abandoned_inputs_out_of_play) {
    story s = {0};
    story_begin(&s, story_game, PLENTY);
    story_play(&s, 119);
    story_set_speed(&s, 5);
    cr_assert(fo_timeline_bookmark(s.timeline, "lost", NULL));
    story_play(&s, 180);
    cr_assert(fo_timeline_rewind(s.timeline, 100, NULL));
    cr_assert_eq(fo_timeline_about(s.timeline).bookmark_count, 0);
    story_set_speed(&s, 2);
    story_play(&s, 49);
    cr_assert_eq(walker_x(fo_timeline_look(s.timeline, 130, NULL)), 100 + 2 * 30);
    check_recording_ends_as_play_did(&s);

    fo_recording *recording = open_recording(&s.file);
    const fo_recording_info *info = fo_recording_about(recording);
    cr_assert(info->last_tick == 150 && info->has_abandoned_ticks);
    cr_assert(info->marks[1].type == FO_MARK_BOOKMARK && info->marks[1].is_abandoned);
    cr_assert_eq(walker_x_at(recording, FO_LAST_TICK), 100 + 2 * 50);
    cr_assert_eq(walker_x_at(recording, 99), 99);
    fo_inputs inputs = {0};
    cr_assert(fo_recording_inputs(recording, 0, FO_LAST_TICK, &inputs, NULL));
    cr_assert(inputs.count == 1 && inputs.items[0].tick == 101);
    fo_inputs_free(&inputs);
    fo_recording_close(recording);
    story_free(&s);
}

Test(timeline, history_never_shows_the_timeline_before_a_load) {
    story other = {0}, s = {0};
    story_begin(&other, story_game, PLENTY);
    story_set_speed(&other, 3);
    story_play(&other, 49);
    fo_buffer save = {0};
    cr_assert(fo_save_write(fo_timeline_world(other.timeline), &save, NULL));

    story_begin(&s, story_game, PLENTY);
    story_play(&s, 80);
    cr_assert_eq(walker_x(fo_timeline_look(s.timeline, 55, NULL)), 55);
    cr_assert(fo_timeline_load(s.timeline, &(fo_load_def){.file = bytes_of(&save)}, NULL));
    story_play(&s, 10);
    fo_error error;
    cr_assert_not(fo_timeline_rewind(s.timeline, 49, &error));
    cr_assert(strstr(error.message, "no history"), "%s", error.message);
    cr_assert_null(fo_timeline_look(s.timeline, 49, NULL));
    cr_assert_eq(walker_x(fo_timeline_look(s.timeline, 55, NULL)), 3 * 55);
    check_recording_ends_as_play_did(&s);
    fo_buffer_free(&save);
    story_free(&s);
    story_free(&other);
}

Test(timeline, the_size_of_history_changes_nothing_that_happens) {
    fo_buffer text = {0};
    write_random_game(5, 10, &text);
    const size_t budgets[] = {0, 200000, PLENTY};
    story stories[3] = {0};
    for (size_t i = 0; i < 3; i++) {
        story *s = &stories[i];
        story_begin(s, text.bytes, budgets[i]);
        dice roll = {.seed = i};
        for (int64_t tick = 1; tick <= 700; tick++) {
            fo_input inputs[RANDOM_INPUTS_MAX];
            size_t count = random_inputs(5, tick, inputs);
            REQUIRE(fo_timeline_step(s->timeline, inputs, count, NULL), roll, tick);
            fo_timeline_info info = fo_timeline_about(s->timeline);
            int64_t past = dice_between(&roll, info.first_tick, tick);
            REQUIRE(tick % 20 || fo_timeline_look(s->timeline, past, NULL), roll, tick);
        }
        cr_assert_eq(s->file.size, stories[0].file.size);
        cr_assert_arr_eq(s->file.bytes, stories[0].file.bytes, s->file.size);
    }
    cr_assert_gt(fo_timeline_about(stories[0].timeline).first_tick, 0);
    cr_assert_eq(fo_timeline_about(stories[2].timeline).first_tick, 0);
    for (size_t i = 0; i < 3; i++) {
        story_free(&stories[i]);
    }
    fo_buffer_free(&text);
}

Test(timeline, history_keeps_to_its_budget_and_every_tick_in_it_is_right) {
    story s = {0};
    story_begin(&s, story_game, 20000);
    for (int tick = 0; tick < 3000; tick++) {
        story_set_speed(&s, 1);
        cr_assert_leq(fo_timeline_about(s.timeline).history_bytes, 20000);
    }
    fo_timeline_info info = fo_timeline_about(s.timeline);
    cr_assert(info.first_tick > 0 && info.first_tick < 3000);
    for (int64_t tick = info.tick; tick >= info.first_tick; tick--) {
        cr_assert_eq(walker_x(fo_timeline_look(s.timeline, tick, NULL)), tick);
    }
    story_free(&s);
}

Test(timeline, history_written_out_is_a_recording_with_its_bookmarks) {
    story s = {0};
    story_begin(&s, story_game, PLENTY);
    story_play(&s, 40);
    cr_assert(fo_timeline_bookmark(s.timeline, "here", NULL));
    story_set_speed(&s, 2);
    story_play(&s, 200);
    fo_buffer file = {0};
    cr_assert(fo_timeline_write_history(s.timeline, 25, 230, fo_buffer_sink(&file), NULL));
    fo_recording *recording = open_recording(&file);
    const fo_recording_info *info = fo_recording_about(recording);
    cr_assert(info->first_tick == 25 && info->last_tick == 230 && !info->warning);
    cr_assert(info->marks[1].tick == 40 && strcmp(info->marks[1].text, "here") == 0);
    cr_assert_eq(replay_all(recording), fo_world_hash(fo_timeline_look(s.timeline, 230, NULL)));
    cr_assert_eq(walker_x_at(recording, 230), 40 + 2 * 190);
    cr_assert_eq(story_tick(&s), 241);
    fo_recording_close(recording);
    fo_buffer_free(&file);
    story_free(&s);
}

Test(timeline, a_limit_leaves_the_last_whole_tick_and_play_can_go_on) {
    story s = {0};
    story_begin(&s, story_game, 0);
    story_play(&s, 17);
    uint64_t before = story_hash(&s);
    fo_error error;
    cr_assert_not(fo_timeline_step(s.timeline, &swarm, 1, &error));
    cr_assert(error.code == FO_LIMIT && story_hash(&s) == before);

    fo_recording *recording = open_recording(&s.file);
    cr_assert(fo_recording_about(recording)->hit_limit);
    fo_replay *replay = fo_replay_create(&(fo_replay_def){recording}, FO_LAST_TICK, NULL);
    cr_assert(replay && !fo_replay_step(replay, &error) && error.code == FO_LIMIT);
    fo_replay_destroy(replay);
    fo_recording_close(recording);

    story_play(&s, 5); // With no inputs, which must replace the first attempt's in the file.
    check_recording_ends_as_play_did(&s);
    story_free(&s);
}

Test(timeline, a_refused_input_or_cut_changes_nothing) {
    story s = {0};
    story_begin(&s, story_game, PLENTY);
    story_play(&s, 3);
    size_t size = s.file.size;
    uint64_t hash = story_hash(&s);
    fo_game *bare = play_game("kinds: {dot: {}}", false);
    fo_error error;
    cr_assert_not(fo_timeline_step(s.timeline, &(fo_input){FO_SPAWN, .name = "cat"}, 1, NULL));
    cr_assert_not(fo_timeline_rewind(s.timeline, 4, NULL));
    cr_assert_not(fo_timeline_load(s.timeline, &(fo_load_def){.file = {"junk", 4}}, NULL));
    cr_assert_not(fo_timeline_reload(s.timeline, bare, (fo_listener){0}, &error));
    cr_assert_eq(error.code, FO_LOST);
    cr_assert(s.file.size == size && story_hash(&s) == hash);
    cr_assert_eq(fo_timeline_about(s.timeline).epoch, 0);
    fo_game_destroy(bare);
    story_free(&s);
}

static fo_game *backward_game(void) {
    fo_buffer text = {0};
    fo_buffer_text(&text, story_game);
    *strstr(text.bytes, "+= speed") = '-';
    fo_game *game = play_game(text.bytes, false);
    fo_buffer_free(&text);
    return game;
}

Test(timeline, a_recording_replays_across_a_reload) {
    story s = {0};
    story_begin(&s, story_game, PLENTY);
    story_play(&s, 30);
    fo_game *edited = backward_game();
    cr_assert(fo_timeline_reload(s.timeline, edited, (fo_listener){0}, NULL));
    story_play(&s, 150);
    check_recording_ends_as_play_did(&s);
    fo_recording *recording = open_recording(&s.file);
    cr_assert_eq(walker_x_at(recording, 20), 20);
    cr_assert_eq(walker_x_at(recording, 170), 30 - 140);
    fo_recording_close(recording);
    fo_game_destroy(edited);
    story_free(&s);
}

Test(timeline, a_refusing_sink_leaves_a_marked_gap_even_across_cuts) {
    story s = {0};
    story_begin(&s, story_game, PLENTY);
    story_play(&s, 50);
    s.is_refusing = true;
    story_play(&s, 10);
    cr_assert(fo_timeline_rewind(s.timeline, 30, NULL));
    fo_game *edited = backward_game();
    cr_assert(fo_timeline_reload(s.timeline, edited, (fo_listener){0}, NULL));
    story_play(&s, 45);
    cr_assert(fo_timeline_about(s.timeline).is_in_gap);
    s.is_refusing = false;
    story_play(&s, 25);
    fo_timeline_info about = fo_timeline_about(s.timeline);
    cr_assert(!about.is_in_gap && about.gap_count == 1);
    check_recording_ends_as_play_did(&s);

    fo_recording *recording = open_recording(&s.file);
    cr_assert_eq(fo_recording_about(recording)->marks[1].type, FO_MARK_GAP);
    cr_assert_eq(walker_x_at(recording, 30), 30);
    cr_assert_eq(walker_x_at(recording, 100), 30 - 70);
    fo_error error;
    cr_assert_null(fo_replay_create(&(fo_replay_def){recording}, 40, &error)); // It was abandoned.
    cr_assert(strstr(error.message, "gap"), "%s", error.message);
    fo_recording_close(recording);
    fo_game_destroy(edited);
    story_free(&s);
}

Test(timeline, a_sink_that_refuses_from_the_start_still_gets_a_whole_file) {
    story s = {.is_refusing = true};
    story_begin(&s, story_game, 0);
    story_play(&s, 15);
    s.is_refusing = false;
    story_play(&s, 15);
    check_recording_ends_as_play_did(&s);
    story_free(&s);
}

Test(timeline, each_rotated_file_stands_alone) {
    story s = {0};
    story_begin(&s, story_game, 0);
    story_play(&s, 20);
    uint64_t middle = story_hash(&s);
    fo_buffer second = {0};
    fo_timeline_record(s.timeline, fo_buffer_sink(&second));
    story_play(&s, 20);
    uint64_t last = story_hash(&s);
    story_stop(&s);
    fo_recording *a = open_recording(&s.file), *b = open_recording(&second);
    cr_assert(!fo_recording_about(a)->warning && fo_recording_about(b)->first_tick == 20);
    cr_assert(replay_all(a) == middle && replay_all(b) == last);
    fo_recording_close(a);
    fo_recording_close(b);
    fo_buffer_free(&second);
    story_free(&s);
}

typedef struct witness {
    story *s;
    bool has_seen_inputs;
} witness;

static void look_at_file(void *context, const fo_note *note) {
    witness *w = context;
    if (note->type == FO_NOTE_PHASE && note->text && strcmp(note->text, "inputs") == 0) {
        fo_recording *recording = open_recording(&w->s->file);
        w->has_seen_inputs = fo_recording_about(recording)->has_unfinished_tick;
        fo_recording_close(recording);
    }
}

Test(timeline, inputs_reach_the_sink_before_their_tick_and_play_resumes_after_a_crash) {
    story s = {0};
    story_begin(&s, story_game, 0);
    story_play(&s, 123);
    witness w = {&s};
    fo_world_observe(fo_timeline_world(s.timeline), (fo_observer){look_at_file, &w});
    story_set_speed(&s, 4);
    cr_assert(w.has_seen_inputs);

    fo_timeline_def def = {.start.file = {s.file.bytes, s.file.size - 1}};
    fo_timeline *resumed = fo_timeline_create(&def, NULL);
    cr_assert(resumed && fo_timeline_step(resumed, NULL, 0, NULL));
    cr_assert_eq(walker_x(fo_timeline_world(resumed)), 124);
    fo_timeline_destroy(resumed);
    story_free(&s);
}

// The walker's place on each tick is kept in a plain array, which is the model.
Test(timeline, any_mix_of_play_and_rewinds_can_be_sought_to_and_recorded_anew) {
    for (uint64_t seed = 0; seed < 8; seed++) {
        dice roll = {.seed = seed};
        story s = {0};
        story_begin(&s, story_game, PLENTY);
        int64_t places[1001] = {0};
        for (int move = 0; move < 1000; move++) {
            int64_t tick = story_tick(&s);
            if (dice_one_in(&roll, 60)) {
                int64_t back = dice_between(&roll, 0, 110);
                cr_assert(fo_timeline_rewind(s.timeline, FO_MAX(tick - back, 0), NULL));
            } else {
                int64_t speed = dice_between(&roll, 0, 9);
                story_set_speed(&s, speed);
                places[tick + 1] = places[tick] + speed;
            }
        }
        int64_t last = story_tick(&s);
        check_recording_ends_as_play_did(&s);
        fo_recording *recording = open_recording(&s.file);
        fo_replay *replay = fo_replay_create(&(fo_replay_def){recording}, FO_FIRST_TICK, NULL);
        fo_buffer anew = {0};
        fo_replay_record(replay, fo_buffer_sink(&anew));
        for (int64_t tick = 1; tick <= last; tick++) {
            REQUIRE(fo_replay_step(replay, NULL), roll, tick);
        }
        for (int round = 0; round < 50; round++) {
            int64_t tick = dice_between(&roll, 0, last);
            REQUIRE(fo_replay_seek(replay, tick, NULL), roll, tick);
            REQUIRE(walker_x(fo_replay_world(replay)) == places[tick], roll, tick);
        }
        fo_recording *straight = open_recording(&anew);
        cr_assert_eq(fo_recording_about(straight)->last_tick, last);
        cr_assert_eq(fo_first_difference(recording, straight, 0), -1);
        fo_replay_destroy(replay);
        fo_recording_close(straight);
        fo_recording_close(recording);
        fo_buffer_free(&anew);
        story_free(&s);
    }
}
