// Watching a tick from inside, for explanations, coverage and profiles.
#pragma once

#include "sim/world.h"

typedef enum fo_note_type {
    // `text` is the phase that begins: "inputs", "machines", "effects", "motion", "touches",
    // "life cycle" or "invariants"; NULL when the tick ends. The state may be read at this point.
    FO_NOTE_PHASE,
    FO_NOTE_BATCH, // `count` entities begin to run `state`; the batch lasts until the next note.
    // The rest are about one entity, and only come for those being watched.
    FO_NOTE_SIGNAL,  // A machine reads the signal `text`, from `other`, with `value` and `vector`.
    FO_NOTE_TAKEN,   // It takes `transition` of `state` to `target`, or runs only its `do`.
    FO_NOTE_ENTERED, // It enters `state`.
    FO_NOTE_EFFECT,  // The action `text`, which `other` did in `state`, lands on it.
    // These need a game loaded with `explain`.
    FO_NOTE_VALUE, // Part of a condition, `text`, has `value`. It comes before the whole does.
    FO_NOTE_TRIED, // `transition` of `state` was tried. `value` says if it held.
    FO_NOTE_WROTE, // A statement sets the field `text` to `value`.
    // The condition `text` of an `if` was tried. `value` says if it held.
    FO_NOTE_BRANCH,
    // These do not need `explain`.
    FO_NOTE_SPAWNED, // It was made; `other` is its owner. For become(), `text` is "become" and
                     // `other` is the entity that it replaces.
    FO_NOTE_REMOVED, // It is being removed.
    FO_NOTE_DAMAGED, // A blow from `other` takes `value` off its health.
    FO_NOTE_DIED,    // Its health has reached zero, with the members of the blow if there was one.
    // About the world: in `zone`, wave number `count` has "started" or been "cleared", by `text`.
    // Waves count from 1, and on through the rounds of a zone that repeats.
    FO_NOTE_WAVE,
    // It casts a ray. The `points` are its two ends, where it stopped, and any surface's normal.
    FO_NOTE_RAY,
    FO_NOTE_PATH, // It finds a path through `points`.
} fo_note_type;

// Members that a type of note does not mention are zero. Texts live as long as the game.
typedef struct fo_note {
    fo_note_type type;
    fo_id entity, other;
    const char *kind, *machine, *state, *target; // States are paths.
    uint32_t transition;                         // Its place in its state's list, from 0.
    const char *file;                            // Where the game says so.
    uint32_t line, column;
    const char *text;
    fo_value value;
    fo_vec vector;
    size_t count;

    const fo_vec *points; // They last until the observer returns.
    size_t point_count;

    // Where `entity` is, and whose it is.
    fo_vec position;
    const char *zone;
    int64_t player;

    // Of an effect, a signal or a blow.
    const char *label;
    fo_id origin;
    // The rest are for an effect.
    const char *subject; // The signal, event, kind, zone or var that it names.
    fo_number extra;     // A radius, a price, a player, or a duration, which is -1 for ever.
    bool is_addition;    // `value` is added to the shared var, and does not replace it.
    bool has_failed;     // It did nothing, for want of the price.
} fo_note;

// Whether the action that an FO_NOTE_EFFECT names can change the field at `path`, at once or later
// in the same tick.
bool fo_action_writes(const char *action, const char *path);

#define FO_EVERYONE (-1)

typedef struct fo_observer {
    void (*note)(void *context, const fo_note *note);
    void *context;
    fo_id entity;     // Whom to watch: an id, FO_EVERYONE, or FO_NONE for the world's own fields.
    unsigned ignored; // Has the bit 1 << TYPE for each type of note that it does not want.
} fo_observer;

// An observed world steps on one thread. A zeroed observer ends the watch.
void fo_world_observe(fo_world *world, fo_observer observer);

// A value that a script computed, for people: printf("%s", fo_spell_value(game, value).text).
typedef struct fo_spelling {
    char text[80];
} fo_spelling;

fo_spelling fo_spell_value(const fo_game *game, fo_value value);
