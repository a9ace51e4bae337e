#include "sim/space/collider.h"

#include "sim/space/box_queries.h"
#include "sim/space/ray.h"
#include "sim/space/slope.h"

// Movers -----------------------------------------------------------------------------------------

void fo_collider_free(fo_collider *collider) {
    if (collider->movers) {
        FO_FREE(collider->movers->list);
        fo_dynamic_tree_free(&collider->movers->index);
        free(collider->movers);
    }
    *collider = (fo_collider){0};
}

void fo_collider_clear_movers(fo_collider *collider) {
    if (collider->movers) {
        collider->movers->list.count = collider->movers->index.boxes.count = 0;
    }
}

bool fo_collider_add_mover(fo_collider *collider, fo_mover mover, fo_box box) {
    if (!collider->movers) {
        collider->movers = calloc(1, sizeof *collider->movers);
    }
    fo_movers *movers = collider->movers;
    return movers && FO_PUSH(movers->index.boxes, box) && FO_PUSH(movers->list, mover);
}

bool fo_collider_index_movers(fo_collider *collider) {
    return !collider->movers ||
           fo_dynamic_tree_build(&collider->movers->index, collider->terrain->def.dimensions);
}

// Visiting ---------------------------------------------------------------------------------------

// Most spaces hold nothing but fixed, full boxes, and the tree has quicker queries for those.
static bool is_plain(const fo_collider *collider) {
    return collider->terrain->is_all_full && !fo_collider_mover_count(collider);
}

typedef struct visit {
    const fo_collider *collider;
    fo_visit_solid *visit;
    void *context;
} visit;

static bool visit_fixed(void *context, uint32_t item) {
    const visit *v = context;
    return v->visit(v->context, fo_terrain_solid(v->collider->terrain, item), FO_NONE);
}

static bool visit_mover(void *context, uint32_t item) {
    const visit *v = context;
    const fo_movers *movers = v->collider->movers;
    const fo_mover *mover = &movers->list.items[item];
    fo_solid solid = {movers->index.boxes.items[item], mover->type};
    return mover->is_hidden || mover->id == v->collider->asker ||
           v->visit(v->context, &solid, mover->id);
}

bool fo_collider_visit(const fo_collider *collider, const fo_box *area, fo_visit_solid *visitor,
                       void *context) {
    visit v = {collider, visitor, context};
    return fo_tree_visit(&collider->terrain->tree, area, visit_fixed, &v) &&
           (!fo_collider_mover_count(collider) ||
            fo_tree_visit(&collider->movers->index.tree, area, visit_mover, &v));
}

bool fo_collider_overlaps_any(const fo_collider *collider, const fo_box *box) {
    return fo_tree_overlaps(&collider->terrain->tree, *box) ||
           (fo_collider_mover_count(collider) &&
            fo_tree_overlaps(&collider->movers->index.tree, *box));
}

// Solids that are buried under a slope -----------------------------------------------------------

typedef struct burial {
    const fo_terrain *terrain;
    const fo_box *box, *solid;
} burial;

static bool leaves_unburied(void *context, uint32_t item) {
    const burial *b = context;
    const fo_solid *solid = fo_terrain_solid(b->terrain, item);
    if (!fo_is_slope(solid)) {
        return true;
    }
    fo_slope slope = fo_slope_of(solid, b->terrain->down);
    return !fo_slope_buries(&slope, b->box, b->solid);
}

static bool is_buried(const fo_terrain *terrain, const fo_box *solid, fo_box box) {
    fo_box base = fo_box_ahead(box, terrain->down, 0);
    return terrain->has_slopes &&
           !fo_tree_visit(&terrain->tree, &base, leaves_unburied, &(burial){terrain, &box, solid});
}

// Overlaps ---------------------------------------------------------------------------------------

typedef struct probe {
    const fo_terrain *terrain;
    fo_box box;
    fo_direction way; // These two serve a search for the way out.
    int64_t depth;
} probe;

static bool is_in_full_solid(const probe *p, const fo_solid *solid) {
    return solid->type == FO_SOLID_FULL &&
           fo_boxes_overlap(&p->box, &solid->box, p->terrain->def.dimensions);
}

static bool is_clear_of(void *context, const fo_solid *solid, fo_id id) {
    const probe *p = context;
    (void)id;
    return !is_in_full_solid(p, solid) || is_buried(p->terrain, &solid->box, p->box);
}

bool fo_collider_overlaps(const fo_collider *collider, fo_box box) {
    if (is_plain(collider)) {
        return fo_tree_overlaps(&collider->terrain->tree, box);
    }
    return !fo_collider_visit(collider, &box, is_clear_of, &(probe){collider->terrain, box});
}

static bool measure_depth(void *context, const fo_solid *solid, fo_id id) {
    probe *p = context;
    (void)id;
    if (is_in_full_solid(p, solid)) {
        int64_t rear = fo_box_face(&p->box, fo_opposite(p->way));
        p->depth = FO_MAX(p->depth, (fo_box_face(&solid->box, p->way) - rear) * p->way.sign);
    }
    return true;
}

// Keeps the first clear place that way in `*best`, if it is less than `*least` away.
static void try_way_out(const fo_collider *collider, fo_box box, fo_direction way, fo_box *best,
                        int64_t *least) {
    int64_t room = FO_NUMBER_MAX - fo_box_centre(&box).axis[way.axis] * way.sign;
    for (int64_t distance = 0; distance < *least && distance <= room;) {
        probe p = {collider->terrain, fo_box_moved(box, way, distance), way};
        fo_collider_visit(collider, &p.box, measure_depth, &p);
        if (!p.depth) {
            *best = p.box;
            *least = distance;
        }
        distance += p.depth;
    }
}

static bool find_way_out(const fo_collider *collider, fo_box box, fo_box *place) {
    fo_direction down = collider->terrain->down;
    int64_t least = INT64_MAX;
    try_way_out(collider, box, fo_opposite(down), place, &least);
    for (unsigned axis = 0; axis < collider->terrain->def.dimensions; axis++) {
        for (int sign = -1; axis != down.axis && sign <= 1; sign += 2) {
            try_way_out(collider, box, (fo_direction){axis, sign}, place, &least);
        }
    }
    try_way_out(collider, box, down, place, &least);
    return least != INT64_MAX;
}

fo_box fo_collider_push_out(const fo_collider *collider, fo_box box) {
    const fo_terrain_def *def = &collider->terrain->def;
    fo_box place = box;
    // A box that is past a corner of the bounds cannot get back along one axis alone.
    if (fo_collider_overlaps(collider, box) && !find_way_out(collider, box, &place) &&
        def->has_bounds) {
        find_way_out(collider, fo_box_moved_into(box, &def->bounds), &place);
    }
    return place;
}

// Points and lines -------------------------------------------------------------------------------

static bool leaves_point_out(void *context, const fo_solid *solid, fo_id id) {
    const probe *p = context;
    (void)id;
    if (!fo_boxes_overlap(&p->box, &solid->box, p->terrain->def.dimensions)) {
        return true;
    }
    if (!fo_is_slope(solid)) {
        return false;
    }
    fo_slope slope = fo_slope_of(solid, p->terrain->down);
    return fo_slope_elevation(&slope, p->box.min.y) >
           fo_slope_floor(&slope, fo_slope_along(&slope, p->box.min.x));
}

bool fo_collider_holds(const fo_collider *collider, fo_vec point) {
    if (is_plain(collider)) {
        return fo_tree_holds(&collider->terrain->tree, point);
    }
    probe p = {collider->terrain, {point, {{point.x + 1, point.y + 1, point.z + 1}}}};
    return !fo_collider_visit(collider, &p.box, leaves_point_out, &p);
}

bool fo_collider_blocks_line(const fo_collider *collider, fo_vec from, fo_vec to) {
    if (is_plain(collider) && !collider->terrain->def.seals_seams) {
        return fo_tree_crosses(&collider->terrain->tree, from, to);
    }
    return fo_ray_is_blocked(collider, from, to);
}

// Sweeps -----------------------------------------------------------------------------------------

typedef struct sweep {
    const fo_terrain *terrain;
    fo_box box, area;
    fo_direction way;
    bool drops;
    int64_t reach;
    fo_sweep_hit hit;
} sweep;

// The area takes in the box itself, because its middle can meet a slope that its face has passed.
static void look_ahead(sweep *s, int64_t distance) {
    int64_t end = fo_box_face(&s->box, s->way) + s->way.sign * distance;
    (s->way.sign > 0 ? &s->area.max : &s->area.min)->axis[s->way.axis] = end;
}

static void meet_at(sweep *s, fo_sweep_hit hit) {
    if (hit.gap >= 0 && hit.gap <= s->reach && fo_is_earlier_hit(hit, s->hit)) {
        s->hit = hit;
        look_ahead(s, hit.gap);
    }
}

static bool sweep_against(void *context, const fo_solid *solid, fo_id id) {
    sweep *s = context;
    int64_t gap = fo_box_gap(&s->box, s->way, &solid->box, s->terrain->def.dimensions);
    bool is_like_a_box = true;
    if (solid->type == FO_SOLID_ONE_WAY) {
        is_like_a_box = fo_is_same_direction(s->way, s->terrain->down) && (gap || !s->drops);
    } else if (fo_is_slope(solid)) {
        fo_slope slope = fo_slope_of(solid, s->terrain->down);
        meet_at(s, (fo_sweep_hit){fo_slope_gap(&slope, &s->box, s->way), id});
        is_like_a_box = fo_is_same_direction(s->way, fo_opposite(slope.uphill));
    }
    if (is_like_a_box && gap >= 0 && gap <= s->hit.gap &&
        !is_buried(s->terrain, &solid->box, fo_box_moved(s->box, s->way, gap))) {
        meet_at(s, (fo_sweep_hit){gap, id});
    }
    return true;
}

fo_sweep_hit fo_collider_sweep(const fo_collider *collider, fo_box box, fo_direction way,
                               int64_t reach, bool drops) {
    if (is_plain(collider)) {
        return (fo_sweep_hit){
            fo_tree_gap(&collider->terrain->tree, box, way.axis, way.sign, reach)};
    }
    sweep s = {collider->terrain, box, box, way, drops, reach, {reach + 1}};
    look_ahead(&s, reach);
    fo_collider_visit(collider, &s.area, sweep_against, &s);
    return s.hit;
}
