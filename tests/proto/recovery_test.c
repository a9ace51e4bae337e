// Reading a recording on past damage.
#include "proto/file/recovery.h"
#include "tests/proto/story.h"
#include "tests/support/dice.h"

#include <string.h>

enum { TICKS = 204, PERIOD = 100 }; // Keyframes stand at ticks 0, 100 and 200.

typedef struct tale {
    story story;
    size_t ends[TICKS + 1]; // The size of the file once each tick was whole.
    uint64_t hashes[TICKS + 1];
} tale;

static void tell(tale *t) {
    story *s = &t->story;
    story_begin(s, story_game, 0);
    for (int64_t tick = 0; tick <= TICKS; tick++) {
        if (tick % 25 == 24) {
            story_set_speed(s, tick);
        } else {
            story_play(s, tick > 0);
        }
        t->ends[tick] = s->file.size;
        t->hashes[tick] = story_hash(s);
    }
    story_stop(s);
}

static fo_recording *open_flipped(fo_buffer *file, size_t at, unsigned char bits, fo_error *error) {
    file->bytes[at] = (char)(file->bytes[at] ^ bits);
    return fo_recording_open(bytes_of(file), error);
}

static const fo_mark *find_damage(const fo_recording *recording) {
    const fo_recording_info *info = fo_recording_about(recording);
    for (size_t i = 0; i < info->mark_count; i++) {
        if (info->marks[i].is_damage) {
            return &info->marks[i];
        }
    }
    return NULL;
}

Test(recovery, a_recording_cut_at_any_byte_plays_to_its_last_whole_tick) {
    tale t = {0};
    tell(&t);
    for (size_t size = 0; size < t.story.file.size; size++) {
        char *copy = malloc(size + 1); // A block of its own, so that a read past its end is caught.
        cr_assert(copy);
        fo_error error;
        fo_recording *recording =
            fo_recording_open((fo_bytes){memcpy(copy + 1, t.story.file.bytes, size), size}, &error);
        REQUIRE(size < t.ends[0] ? !recording && error.code == FO_BAD_FILE : !!recording, (dice){0},
                size);
        if (recording) {
            const fo_recording_info *info = fo_recording_about(recording);
            int64_t last = info->last_tick;
            REQUIRE(info->ends_early && !info->is_damaged, (dice){0}, size);
            REQUIRE(last == TICKS || size < t.ends[last + 1], (dice){0}, size);
            REQUIRE(size % 13 || replay_all(recording) == t.hashes[last], (dice){0}, size);
        }
        fo_recording_close(recording);
        free(copy);
    }
    story_free(&t.story);
}

Test(recovery, a_change_at_any_byte_loses_no_tick_past_the_next_whole_keyframe) {
    tale t = {0};
    tell(&t);
    fo_buffer *file = &t.story.file;
    size_t header_size = fo_measure(bytes_of(file)) + FO_CHECKSUM_SIZE;
    for (size_t at = 0; at < file->size; at++) {
        unsigned char bits = (unsigned char)(at % 9 == 8 ? 0xff : 1 << at % 9);
        fo_error error;
        fo_recording *recording = open_flipped(file, at, bits, &error);
        REQUIRE(at < header_size ? !recording && error.code == FO_BAD_FILE : !!recording, (dice){0},
                at);
        if (recording) {
            const fo_recording_info *info = fo_recording_about(recording);
            const fo_mark *damage = find_damage(recording);
            int64_t hit = 0; // The tick whose records hold the byte.
            while (hit < TICKS && t.ends[hit] <= at) {
                hit++;
            }
            REQUIRE(info->warning && info->is_damaged == !!damage, (dice){0}, at);
            REQUIRE(damage ? info->last_tick == TICKS && damage->tick <= hit + PERIOD
                           : hit >= 2 * PERIOD && info->last_tick >= hit - 1,
                    (dice){0}, at);
            REQUIRE(at % 13 || replay_all(recording) == t.hashes[info->last_tick], (dice){0}, at);
        }
        fo_recording_close(recording);
        file->bytes[at] = (char)(file->bytes[at] ^ bits);
    }
    story_free(&t.story);
}

static void count_warning(void *count, const fo_error *warning) {
    *(size_t *)count += warning->code == FO_OK;
}

Test(recovery, each_damaged_place_names_the_ticks_that_it_lost) {
    tale t = {0};
    tell(&t);
    t.story.file.bytes[t.ends[150] + 3] ^= 1;
    fo_recording *recording = open_flipped(&t.story.file, t.ends[40] + 3, 1, NULL);
    cr_assert(recording);
    const fo_mark *damage = find_damage(recording);
    cr_assert(strstr(damage[0].text, "ticks 41 to 99 are lost"), "%s", damage[0].text);
    cr_assert(strstr(damage[1].text, "ticks 151 to 199 are lost"), "%s", damage[1].text);
    cr_assert(damage[0].first_lost == 41 && damage[0].tick == 100);
    cr_assert_not(fo_replay_create(&(fo_replay_def){recording}, 41, NULL));
    cr_assert_eq(walker_x_at(recording, 40), 23 + 17 * 24);
    fo_recording_close(recording);

    size_t warnings = 0;
    fo_loaded loaded;
    fo_load_def def = {bytes_of(&t.story.file), .listener = {count_warning, &warnings}};
    cr_assert(fo_load(&def, &loaded, NULL));
    cr_assert_eq(fo_world_hash(loaded.world), t.hashes[TICKS]);
    cr_assert_eq(warnings, 2);
    fo_loaded_free(&loaded);
    story_free(&t.story);
}

Test(recovery, damage_that_hides_a_reload_goes_on_with_the_new_game) {
    fo_buffer text = {0};
    const char *old = strstr(story_game, "+= speed");
    fo_buffer_format(&text, "%.*s-= speed%s", (int)(old - story_game), story_game, old + 8);
    fo_game *reversed = play_game(text.bytes, false);
    story s = {0};
    story_begin(&s, story_game, 0);
    story_play(&s, 150);
    size_t before = s.file.size;
    cr_assert(fo_timeline_reload(s.timeline, reversed, (fo_listener){0}, NULL));
    size_t after = s.file.size;
    story_play(&s, 110);
    story_stop(&s);
    for (size_t at = before; at < after; at += 7) {
        fo_recording *recording = open_flipped(&s.file, at, 4, NULL);
        cr_assert(recording);
        cr_assert_eq(walker_x_at(recording, 150), 150);
        cr_assert_eq(walker_x_at(recording, 260), 150 - 110);
        fo_recording_close(recording);
        s.file.bytes[at] ^= 4;
    }
    story_free(&s);
    fo_game_destroy(reversed);
    fo_buffer_free(&text);
}

Test(recovery, damage_that_hides_a_rewind_drops_the_ticks_after_the_next_keyframe) {
    story s = {0};
    story_begin(&s, story_game, 1 << 20);
    story_play(&s, 250);
    size_t rewind = s.file.size;
    cr_assert(fo_timeline_rewind(s.timeline, 10, NULL));
    story_set_speed(&s, 2);
    story_play(&s, 109);
    story_stop(&s);
    fo_recording *recording = open_flipped(&s.file, rewind + 20, 1, NULL);
    cr_assert(recording);
    cr_assert_eq(fo_recording_about(recording)->last_tick, 120);
    cr_assert_eq(walker_x_at(recording, 120), 10 + 2 * 110);
    fo_recording_close(recording);
    story_free(&s);
}

Test(recovery, the_search_gives_up_after_its_limit_of_bad_records) {
    static const char decoy[] = "\x82\xa8keyframe\x01\x01\x01";
    tale t = {0};
    tell(&t);
    for (size_t decoys = FO_MOST_BAD_RECORDS - 1; decoys <= FO_MOST_BAD_RECORDS; decoys++) {
        fo_buffer file = {0};
        fo_buffer_add(&file, t.story.file.bytes, t.ends[50]);
        fo_buffer_text(&file, "junk");
        for (size_t i = 0; i < decoys; i++) {
            fo_buffer_text(&file, decoy);
        }
        fo_buffer_add(&file, t.story.file.bytes + t.ends[50], t.story.file.size - t.ends[50]);
        fo_recording *recording = open_recording(&file);
        cr_assert_eq(fo_recording_about(recording)->last_tick,
                     decoys < FO_MOST_BAD_RECORDS ? TICKS : 50);
        fo_recording_close(recording);
        fo_buffer_free(&file);
    }
    story_free(&t.story);
}
