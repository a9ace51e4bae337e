#include "sim/load/loader.h"
#include "sim/number/decimal.h"

enum { MOST_FRAMES = 65536, MOST_EVENTS = 1024 };

static fo_number load_moment(fo_loader *loader, const fo_node *node,
                             const fo_animation *animation) {
    const fo_node *at = fo_child(node, "at"), *frame = fo_child(node, "frame");
    fo_number length = animation->frames * animation->frame_time;
    if (!at == !frame) {
        fo_refuse(loader->reader, node, "an event needs either \"at\" or \"frame\"");
    }
    if (frame) {
        return fo_load_whole(loader, frame, 0, animation->frames - 1, 0) * animation->frame_time;
    }
    fo_number moment = fo_load_time(loader, at);
    if (moment > length) {
        fo_refuse(loader->reader, at, "this is %st into an animation that lasts %st",
                  fo_spell(moment).text, fo_spell(length).text);
    }
    return FO_MIN(moment, length);
}

static void load_event(fo_loader *loader, const fo_node *node, fo_animation *animation) {
    static const fo_form form = {"an event", 1, {"signal", "at", "frame"}};
    if (!fo_read_form(loader->reader, node, &form)) {
        return;
    }
    fo_cue cue = {load_moment(loader, node, animation)};
    cue.signal = fo_load_signal(loader, fo_child(node, "signal"));
    fo_cue *place = FO_ADD(loader->arena, animation->cues);
    for (; place > animation->cues.items && place[-1].at > cue.at; place--) {
        *place = place[-1];
    }
    *place = cue;
}

static void load_animation(fo_loader *loader, const fo_node *node, fo_animation *animation) {
    static const fo_form form = {
        "an animation", 2, {"frames", "frame_time", "loop", "events", "look"}};
    fo_reader *reader = loader->reader;
    const fo_node *frame_time = fo_child(node, "frame_time"), *events = fo_child(node, "events");
    size_t errors = reader->report->error_count;
    fo_read_form(reader, node, &form);
    animation->frames =
        (uint32_t)fo_load_whole(loader, fo_child(node, "frames"), 1, MOST_FRAMES, 1);
    animation->frame_time = fo_load_time(loader, frame_time);
    animation->loops = fo_load_bool(loader, fo_child(node, "loop"), false);
    animation->look = fo_read_json(reader, fo_child(node, "look"));
    if (!animation->frame_time || animation->frame_time > FO_NUMBER_MAX / animation->frames) {
        if (errors == reader->report->error_count) {
            fo_refuse(reader, frame_time ? frame_time : node, "%s",
                      animation->frame_time ? "the animation lasts more than 2147483647 ticks"
                                            : "a frame must last some time");
        }
        animation->frame_time = FO_NUMBER_MAX / MOST_FRAMES;
    }
    if (fo_count_of(events, FO_SEQUENCE) > MOST_EVENTS) {
        fo_refuse(reader, events, "an animation has at most %d events", MOST_EVENTS);
        return;
    }
    FO_EACH_ITEM (event, fo_read_list(reader, events, "events")) {
        load_event(loader, event, animation);
    }
}

void fo_load_animations(fo_loader *loader, const fo_node *map) {
    fo_game *game = loader->game;
    FO_EACH_PAIR (pair, fo_load_names(loader, map, "animations", FO_LABEL)) {
        fo_animation animation = {fo_intern(game, pair->key.text)};
        load_animation(loader, &pair->value, &animation);
        fo_meaning_to_edit(game, animation.symbol)->animation = (uint32_t)game->animations.count;
        *FO_ADD(loader->arena, game->animations) = animation;
    }
}
