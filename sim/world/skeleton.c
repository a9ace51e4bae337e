#include "sim/world/skeleton.h"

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
