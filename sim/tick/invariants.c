// The last phase: the game's invariants are checked, and one that fails is explained.
#include "sim/tick/phases.h"
#include "sim/vm/ask.h"

#include <inttypes.h>
#include <string.h>

// The last value of each part of a condition: in a loop, those of the pass that decided it.
typedef struct evidence {
    fo_note parts[6];
    size_t count;
} evidence;

static void keep_part(void *context, const fo_note *note) {
    evidence *found = context;
    size_t i = 0;
    while (i < found->count && strcmp(found->parts[i].text, note->text) != 0) {
        i++;
    }
    if (note->value.type != FO_BOOL && i < FO_COUNT(found->parts)) {
        found->parts[i] = *note;
        found->count = FO_MAX(found->count, i + 1);
    }
}

static void report_failure(fo_world *world, const fo_invariant *invariant) {
    evidence found = {0};
    world->workers[0].passes = 0;
    fo_ask(world, invariant->query, (fo_observer){keep_part, &found});
    fo_spot spot = invariant->condition.spots[0];
    fo_where where = {invariant->condition.file, spot.line, spot.column};
    fo_error *error = &world->failure;
    fo_fail_at(error, FO_INVARIANT, where, "invariant \"%s\" failed at tick %" PRId64,
               invariant->name, world->tick);
    for (size_t i = 0; i < found.count; i++) {
        fo_fail_at(error, FO_INVARIANT, where, "%s%s %s is %s", error->message, i ? "," : ":",
                   found.parts[i].text, fo_spell_value(world->game, found.parts[i].value).text);
    }
}

void fo_check_invariants(fo_world *world) {
    fo_expire_groups(world, FO_EVERYWHERE);
    FO_EACH (invariant, world->game->invariants) {
        if (!fo_has_failed(world) && !fo_ask(world, invariant->query, (fo_observer){0}).cell &&
            !fo_has_failed(world)) {
            report_failure(world, invariant);
        }
    }
}
