// Skeletons, and the parts that ride on their bones.
#include "sim/tick/core.h"

#include "sim/number/vec.h"

// Where a bone is from its entity, as if that faced right; and the angle that it passes on.
static fo_vec pose(fo_row entity, uint32_t index, fo_number *angle) {
    const fo_kind *kind = entity.store->kind;
    const fo_bone *bone = &kind->bones.items[index];
    *angle = 0;
    fo_vec joint = bone->parent == FO_NO_INDEX ? (fo_vec){{0}} : pose(entity, bone->parent, angle);
    fo_vec offset = fo_vec_add(joint, fo_rotate(bone->at, *angle));
    *angle = fo_add(*angle, bone->angle_var == FO_NO_INDEX
                                ? bone->angle
                                : fo_get(entity, kind->plan->var_columns[bone->angle_var]));
    return offset;
}

fo_vec fo_bone_position(fo_row entity, uint32_t bone) {
    fo_number angle;
    fo_vec offset = pose(entity, bone, &angle);
    offset.x = fo_multiply(offset.x, fo_get(entity, FO_FACING));
    return fo_vec_add(fo_get_vec(entity, FO_POSITION), offset);
}

uint32_t fo_find_bone(const fo_kind *kind, fo_cell name) {
    for (uint32_t i = 0; i < kind->bones.count; i++) {
        if (kind->bones.items[i].symbol == name) {
            return i;
        }
    }
    return FO_NO_INDEX;
}

static void place_part(const fo_world *world, fo_row part, bool is_motion) {
    fo_row holder = fo_find_present(world, fo_get(part, FO_OWNER));
    fo_vec to = fo_bone_position(holder, fo_find_bone(holder.store->kind, fo_get(part, FO_BONE)));
    fo_put_vec(part, FO_POSITION, to);
    fo_put(part, FO_FACING, fo_get(holder, FO_FACING));
    fo_put(part, FO_ZONE, fo_get(holder, FO_ZONE));
    if (fo_get(holder, FO_TELEPORTED) == world->tick) {
        // It jumps with its holder, and sweeps through nothing on the way.
        fo_put(part, FO_TELEPORTED, world->tick);
        fo_put_vec(part, FO_ORIGIN, to);
        fo_put_vec(part, FO_VELOCITY, fo_get_vec(holder, FO_VELOCITY));
    } else if (is_motion) {
        // The velocity that would have brought it here, so that clients can extrapolate.
        fo_vec moved = fo_vec_subtract(to, fo_get_vec(part, FO_ORIGIN));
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
