#include "sim/space/move.h"

#include "sim/space/slope.h"

// A walk over slopes is cut into legs, so that the floor is one straight line under each.
typedef struct leg {
    const fo_terrain *terrain;
    fo_box box;
    fo_direction way;
    int64_t length;
    int64_t rise;    // How far the base must go up to be on or above the floor at the leg's end.
    int64_t descent; // If it starts on a slope's floor, enough to reach that floor again.
} leg;

// Ends the leg where the box's middle comes to either end of a slope.
static bool shorten_leg(void *context, uint32_t item) {
    leg *l = context;
    const fo_solid *solid = fo_terrain_solid(l->terrain, item);
    for (int sign = -1; fo_is_slope(solid) && sign <= 1; sign += 2) {
        int64_t end = fo_box_face(&solid->box, (fo_direction){0, sign});
        int64_t distance = (end - fo_box_centre(&l->box).x) * l->way.sign;
        l->length = distance > 0 ? FO_MIN(l->length, distance) : l->length;
    }
    return true;
}

static bool follow_slope(void *context, uint32_t item) {
    leg *l = context;
    const fo_solid *solid = fo_terrain_solid(l->terrain, item);
    if (!fo_is_slope(solid) || fo_box_face(&solid->box, l->way) == fo_box_centre(&l->box).x) {
        return true;
    }
    fo_slope slope = fo_slope_of(solid, l->terrain->down);
    fo_footing at = fo_slope_footing(&slope, &l->box);
    int64_t clearance = at.elevation - fo_slope_floor(&slope, at.along);
    if (clearance >= 0) {
        int64_t end = at.along + l->length * l->way.sign * slope.uphill.sign;
        l->rise = FO_MAX(l->rise, fo_slope_floor(&slope, end) - at.elevation);
        l->descent = FO_MAX(l->descent, clearance ? 0 : at.elevation);
    }
    return true;
}

static leg plan_leg(const fo_terrain *terrain, fo_box box, fo_direction way, int64_t most) {
    leg l = {terrain, box, way, most};
    fo_vec foot = {{fo_box_centre(&box).x, fo_box_face(&box, terrain->down)}};
    fo_box spot = {foot, foot}, track = fo_box_ahead(spot, way, most);
    fo_tree_visit(&terrain->tree, &track, shorten_leg, &l);
    fo_tree_visit(&terrain->tree, &spot, follow_slope, &l);
    return l;
}

static bool is_stopped(fo_sweep_hit hit, int64_t reach) {
    return hit.gap < reach || hit.gap == 0;
}

// Each leg goes up, across and down again. False if the box is stopped on its way across.
static bool walk(const fo_terrain *terrain, fo_move *move, fo_direction way, fo_shift *shift,
                 void *context) {
    bool stands = move->stopped.y * terrain->down.sign > 0;
    int64_t left = fo_abs(move->step.x);
    do {
        leg l = plan_leg(terrain, move->box, way, left);
        int64_t risen = l.rise ? shift(context, move, fo_opposite(terrain->down), l.rise).gap : 0;
        fo_sweep_hit hit = shift(context, move, way, l.length);
        int64_t fall = FO_MIN(risen, l.rise) + (stands ? l.descent : 0);
        if (fall) {
            shift(context, move, terrain->down, fall);
        }
        if (is_stopped(hit, l.length)) {
            move->stoppers[0] = hit.id;
            return false;
        }
        left -= l.length;
    } while (left > 0);
    return true;
}

void fo_move_with(const fo_terrain *terrain, fo_move *move, fo_shift *shift, void *context) {
    static const unsigned order[] = {1, 0, 2};
    for (size_t i = 0; i < terrain->def.dimensions; i++) {
        unsigned axis = order[i];
        fo_number side = fo_sign(move->velocity.axis[axis]);
        fo_direction way = {axis, side < 0 ? -1 : 1};
        int64_t reach = fo_abs(move->step.axis[axis]);
        if (side && axis == 0 && move->climbs && terrain->has_slopes) {
            move->drops = false;
            move->stopped.x = walk(terrain, move, way, shift, context) ? 0 : side;
        } else if (side) {
            fo_sweep_hit hit = shift(context, move, way, reach);
            move->stopped.axis[axis] = is_stopped(hit, reach) ? side : 0;
            move->stoppers[axis] = is_stopped(hit, reach) ? hit.id : FO_NONE;
        }
    }
}

static fo_sweep_hit shift_alone(void *context, fo_move *move, fo_direction way, int64_t reach) {
    fo_sweep_hit hit = fo_collider_sweep(context, move->box, way, reach, move->drops);
    move->box = fo_box_moved(move->box, way, FO_MIN(hit.gap, reach));
    return hit;
}

void fo_move_box(const fo_collider *collider, fo_move *move) {
    fo_collider own = *collider;
    fo_move_with(collider->terrain, move, shift_alone, &own);
}
