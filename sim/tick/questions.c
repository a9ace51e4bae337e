// Asking a whole world a question: its invariants, and tools' queries.
#include "sim/vm/vm.h"

#include "sim/number/decimal.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static fo_value ask(fo_world *world, const fo_query *query, fo_observer observer) {
    fo_worker *worker = &world->workers[0];
    fo_observer watching = world->observer;
    uint32_t nobody[FO_LANE_GROUP] = {0};
    fo_meet_needs(world, &query->needs, FO_ALL_SPACES);
    if (!fo_has_failed(world)) {
        world->observer = observer;
        worker->store = NULL;
        fo_run(worker, query->program, nobody, 1);
        world->observer = watching;
        fo_collect_workers(world);
    }
    return (fo_value){.type = query->type, .vec = worker->answer};
}

bool fo_query_ask(const fo_query *query, fo_world *world, fo_observer observer, fo_value *answer,
                  fo_error *error) {
    if (!fo_world_check_functions(world, error)) {
        return false;
    }
    fo_error earlier = world->failure;
    world->failure.code = FO_OK;
    fo_clear_charges(world);
    fo_expire_rosters(world);
    *answer = ask(world, query, observer);
    bool is_answered = !fo_has_failed(world) || fo_pass_on(error, &world->failure);
    world->failure = earlier;
    return is_answered;
}

fo_spelling fo_spell_value(const fo_game *game, fo_value value) {
    fo_spelling out;
    const char *name = value.type == FO_NAME ? fo_game_spell(game, value.cell) : NULL;
    if (value.type == FO_VEC) {
        bool is_flat = game->dimensions == 2;
        (void)snprintf(out.text, sizeof out.text, "[%s, %s%s%s]", fo_spell(value.vec.x).text,
                       fo_spell(value.vec.y).text, is_flat ? "" : ", ",
                       is_flat ? "" : fo_spell(value.vec.z).text);
    } else if (value.type == FO_ENTITY && value.cell) {
        (void)snprintf(out.text, sizeof out.text, "entity %" PRId64, value.cell);
    } else {
        (void)snprintf(out.text, sizeof out.text, "%s",
                       value.type == FO_NUMBER ? fo_spell(value.cell).text
                       : value.type == FO_BOOL ? (value.cell ? "true" : "false")
                       : name                  ? name
                                               : "none");
    }
    return out;
}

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
    ask(world, invariant->query, (fo_observer){keep_part, &found});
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
    fo_expire_rosters(world);
    FO_EACH (invariant, world->game->invariants) {
        if (!fo_has_failed(world) && !ask(world, invariant->query, (fo_observer){0}).cell &&
            !fo_has_failed(world)) {
            report_failure(world, invariant);
        }
    }
}
