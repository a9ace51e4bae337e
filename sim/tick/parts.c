// Keeping parts on the bones of the entities that hold them.
#include "sim/number/vec.h"
#include "sim/tick/phases.h"
#include "sim/world/skeleton.h"

static void place_part(const fo_world *world, fo_row part, bool is_motion) {
    fo_row holder = fo_find_present(world, fo_get(part, FO_OWNER));
    fo_vec to = fo_bone_position(holder, fo_find_bone(holder.store->kind, fo_get(part, FO_BONE)));
    fo_put_vec(part, FO_POSITION, to);
    fo_put_if_kept(part, FO_FACING, fo_get(holder, FO_FACING));
    fo_put_if_kept(part, FO_ZONE, fo_get(holder, FO_ZONE));
    if (fo_get(holder, FO_TELEPORTED) == world->tick) {
        // It jumps with its holder, and sweeps through nothing on the way.
        fo_put(part, FO_TELEPORTED, world->tick);
        fo_put_vec(part, FO_MOVED_FROM, to);
        fo_put_vec(part, FO_VELOCITY, fo_get_vec(holder, FO_VELOCITY));
    } else if (is_motion) {
        // The velocity that would have brought it here, so that clients can extrapolate.
        fo_vec moved = fo_vec_subtract(to, fo_get_vec(part, FO_MOVED_FROM));
        fo_vec per_second = fo_vec_multiply(moved, world->game->tick_rate * FO_ONE);
        fo_put_vec(part, FO_VELOCITY, fo_vec_divide(per_second, fo_get(part, FO_PACE)));
    }
}

void fo_place_parts(fo_world *world, bool is_motion) {
    FO_EACH (kind, world->game->layout->part_kinds) {
        FO_EACH_ROW (part, fo_store_of(world, *kind)) {
            if (fo_get(part, FO_BONE)) {
                place_part(world, part, is_motion);
            }
        }
    }
}
