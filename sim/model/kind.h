// Kinds: the templates that entities are made from, with their bodies, skeletons and animations.
#pragma once

#include "sim/model/values.h"
#include "sim/space/terrain.h"

enum {
    FO_MAX_PIERCE = 15,
    FO_MAX_TOUCHES = 16, // Of one kind.
};

typedef struct fo_cue {
    fo_number at; // From 0 to the animation's length.
    fo_symbol signal;
} fo_cue;

typedef struct fo_animation {
    fo_symbol symbol;
    uint32_t frames;      // At least 1.
    fo_number frame_time; // Above 0; frames * frame_time is a number.
    bool loops;
    FO_LIST(fo_cue) cues; // Its `events`, by time, then as written.
    const char *look;     // JSON, or NULL; as is every `look` below.
} fo_animation;

static inline bool fo_is_finished(const fo_animation *animation, fo_number played) {
    return !animation->loops && played >= animation->frame_time * animation->frames;
}

// The frame that shows once the animation has played for so many ticks.
static inline fo_number fo_frame_at(const fo_animation *animation, fo_number played) {
    int64_t frame = played / animation->frame_time;
    return (animation->loops ? frame % animation->frames : FO_MIN(frame, animation->frames - 1)) *
           FO_ONE;
}

typedef struct fo_bone {
    fo_symbol symbol;
    uint32_t parent; // An earlier bone, or FO_NO_INDEX.
    fo_vec at;       // From the parent, turned by the angles of all the bones above it.
    fo_number angle;
    uint32_t angle_var; // If not FO_NO_INDEX, this var of the kind is the angle.
} fo_bone;

// A first value that a placement gives to one of its kind's vars. A list takes one for its length,
// and one for each item.
typedef struct fo_override {
    uint32_t var;
    fo_value value;
    uint32_t offset; // In columns, from the var's first.
} fo_override;

typedef FO_LIST(fo_override) fo_overrides;

typedef struct fo_part {
    uint32_t kind, bone;
    fo_overrides vars;
} fo_part;

// A group in a kind's key, which may have `within` and `where`.
typedef struct fo_filtered_group {
    uint32_t group;   // FO_NO_INDEX if there is none.
    fo_script filter; // The whole of it as written, if it has either; else without text.
    const struct fo_program *condition; // Compiled: whether `other` passes. NULL if all do.
} fo_filtered_group;

typedef struct fo_touch {
    fo_filtered_group victims;
    fo_number damage;
    fo_script damage_script; // If it has text, it gives the damage, and `damage` is unused.
    const struct fo_program *damage_program; // Compiled.
    fo_symbol label;
    bool once; // It makes the kind a shot, which its victims use up.
} fo_touch;

typedef struct fo_kind {
    const char *name;
    fo_symbol symbol;
    fo_where where;
    fo_indices machines; // As written; none twice.
    fo_indices groups;   // Its own, then those of its tags and of the kinds that it extends.
    fo_settings params;  // Only its overrides. Each applies to every machine with that param.
    fo_settings vars;    // Those of all its machines, merged.
    fo_number health;    // 0 if it has none.
    fo_number grace, impact, drag;
    bool has_size, has_max_speed, has_max_fall;
    fo_vec size;
    fo_number max_speed, max_fall;
    bool flying, immortal;
    bool has_solid, is_solid; // It has the key `solid`; it starts as a solid.
    fo_solid_type solid_type;
    fo_filtered_group apart;
    fo_number mass;
    FO_LIST(fo_touch) touches;
    bool is_shot;    // One of its touches has `once`.
    uint32_t pierce; // How many victims a shot passes through before the one that spends it.
    fo_script seen_by;
    const struct fo_program *seen_by_program; // Compiled.
    FO_LIST(fo_bone) bones;
    FO_LIST(fo_part) parts;
    uint32_t part_depth; // 0 if it is nobody's part, else more than that of any kind that holds it.
    const char *look;
    struct fo_plan *plan; // Compiled.
    // In a game that is predicted: a player's inputs move it; it can affect one that they move.
    bool is_steered, is_noticed;
} fo_kind;

// The kinds that a kind's name or a tag stands for.
typedef struct fo_group {
    fo_symbol symbol;
    fo_indices kinds;
} fo_group;
