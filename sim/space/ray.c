// A solid is the space behind a few planes: one for each face of its box, and one for a slope's
// floor. Clipping the line by each plane in turn leaves the stretch of it that is in the solid.
#include "sim/space/ray.h"

#include "sim/number/vec.h"
#include "sim/space/node.h"
#include "sim/space/slope.h"

enum { FLOOR = 1 << 3 }; // The face that comes after the three axes.

#define START fo_ratio_of(0, 1)
#define END fo_ratio_of(1, 1)

// Clipping ---------------------------------------------------------------------------------------

// The stretch of a line that is in a solid or on its surface.
typedef struct stretch {
    fo_ratio enters, leaves;
    unsigned faces; // Those that the line crosses inward, or starts inward from, at `enters`.
    bool is_on_face;
} stretch;

// Clips by a plane, given how deep behind it the line's ends are. False if nothing is left.
static bool clip(stretch *s, fo_wide start, fo_wide end, unsigned face) {
    int first = fo_wide_sign(start), last = fo_wide_sign(end);
    if (first <= 0 && last >= 0 && first != last) {
        fo_ratio when = {fo_wide_subtract((fo_wide){0}, start), fo_wide_subtract(end, start)};
        int order = fo_compare_ratios(when, s->enters);
        s->faces = order > 0 ? face : order == 0 ? s->faces | face : s->faces;
        s->enters = order > 0 ? when : s->enters;
    } else if (first >= 0 && last <= 0 && first != last) {
        fo_ratio when = {start, fo_wide_subtract(start, end)};
        s->leaves = fo_compare_ratios(when, s->leaves) < 0 ? when : s->leaves;
    }
    s->is_on_face |= first == 0 && last == 0;
    return first >= 0 || last >= 0;
}

static fo_wide widened(int64_t value) {
    return (fo_wide){value < 0 ? UINT64_MAX : 0, (uint64_t)value};
}

static fo_wide depth_under_floor(const fo_slope *slope, fo_vec point) {
    return fo_wide_subtract(fo_signed_product(fo_slope_along(slope, point.x), slope->height),
                            fo_signed_product(fo_slope_elevation(slope, point.y), slope->width));
}

// False if the line does not even touch the solid.
static bool find_stretch(const fo_ray *ray, const fo_solid *solid, stretch *s) {
    const fo_terrain *terrain = ray->collider.terrain;
    *s = (stretch){START, END};
    for (unsigned axis = 0; axis < terrain->def.dimensions; axis++) {
        int64_t from = ray->from.axis[axis], to = ray->to.axis[axis];
        int64_t min = solid->box.min.axis[axis], max = solid->box.max.axis[axis];
        if (!clip(s, widened(from - min), widened(to - min), 1U << axis) ||
            !clip(s, widened(max - from), widened(max - to), 1U << axis)) {
            return false;
        }
    }
    if (fo_is_slope(solid)) {
        fo_slope slope = fo_slope_of(solid, terrain->down);
        if (!clip(s, depth_under_floor(&slope, ray->from), depth_under_floor(&slope, ray->to),
                  FLOOR)) {
            return false;
        }
    }
    return fo_compare_ratios(s->enters, s->leaves) <= 0;
}

static bool passes_inside(const stretch *s) {
    return !s->is_on_face && fo_compare_ratios(s->enters, s->leaves) < 0;
}

static fo_vec point_at(const fo_ray *ray, fo_ratio when) {
    fo_vec point = ray->from;
    for (unsigned axis = 0; axis < 3; axis++) {
        point.axis[axis] += fo_scale_by_ratio(ray->to.axis[axis] - ray->from.axis[axis], when);
    }
    return point;
}

// Keeps the earliest hit. Hits at the very same point are merged.
static void note_hit(fo_ray *ray, const stretch *s, const fo_solid *solid, fo_id id) {
    int order = ray->found ? fo_compare_ratios(s->enters, ray->when) : -1;
    if (order < 0) {
        *ray = (fo_ray){ray->from, ray->to, ray->collider, true, s->enters};
    }
    if (order <= 0) {
        ray->id = id && (!ray->id || id < ray->id) ? id : ray->id;
        ray->faces |= s->faces;
        ray->slope = s->faces & FLOOR && (!ray->slope || solid < ray->slope) ? solid : ray->slope;
    }
}

// Seams ------------------------------------------------------------------------------------------

// Which side of the line a solid is on, seen in the plane of two axes: -1, 1, or 0 for both.
static int side_of(const fo_ray *ray, const fo_solid *solid, unsigned a, unsigned b) {
    fo_slope slope = fo_slope_of(solid, ray->collider.terrain->down);
    const fo_vec *corners[2] = {&solid->box.min, &solid->box.max};
    bool has_left = false, has_right = false;
    for (unsigned i = 0; i < 4; i++) {
        int64_t at_a = corners[i % 2]->axis[a], at_b = corners[i / 2]->axis[b];
        if (fo_is_slope(solid) && at_a == slope.low_end && at_b != slope.bottom) {
            continue;
        }
        int side =
            fo_compare_products(ray->to.axis[a] - ray->from.axis[a], at_b - ray->from.axis[b],
                                ray->to.axis[b] - ray->from.axis[b], at_a - ray->from.axis[a]);
        has_left |= side > 0;
        has_right |= side < 0;
    }
    return has_left - has_right;
}

// Two tiles of a floor are left and right of a line that runs over their joint, seen from above.
// They are both under it, seen from the side, so it does not pass between them.
static bool are_on_both_sides(const fo_ray *ray, const fo_solid *one, const fo_solid *other) {
    bool are_opposite = false;
    for (unsigned b = 1; b < ray->collider.terrain->def.dimensions; b++) {
        for (unsigned a = 0; a < b; a++) {
            int agreement = side_of(ray, one, a, b) * side_of(ray, other, a, b);
            if (agreement > 0) {
                return false;
            }
            are_opposite |= agreement < 0;
        }
    }
    return are_opposite;
}

// A solid whose surface the line touches.
typedef struct graze {
    fo_ray *ray;
    const fo_solid *solid;
    fo_id id;
    stretch stretch;
} graze;

static bool try_seam(void *context, const fo_solid *solid, fo_id id) {
    const graze *g = context;
    stretch s;
    if (solid->type == FO_SOLID_ONE_WAY || !are_on_both_sides(g->ray, g->solid, solid) ||
        !find_stretch(g->ray, solid, &s) || passes_inside(&s)) {
        return true;
    }
    // Each pair is met twice, once from each solid. It counts when met from the one touched later.
    bool is_shared = fo_compare_ratios(s.enters, g->stretch.enters) <= 0 &&
                     fo_compare_ratios(g->stretch.enters, s.leaves) <= 0;
    if (is_shared && fo_wide_sign(s.leaves.part) && fo_wide_sign(g->stretch.leaves.part) &&
        fo_compare_ratios(g->stretch.enters, END) < 0) {
        note_hit(g->ray, &g->stretch, g->solid, g->id);
        note_hit(g->ray, &(stretch){g->stretch.enters}, solid, id);
    }
    return true;
}

static void try_solid(fo_ray *ray, const fo_solid *solid, fo_id id) {
    graze g = {ray, solid, id};
    if (solid->type == FO_SOLID_ONE_WAY || !find_stretch(ray, solid, &g.stretch) ||
        (ray->found && fo_compare_ratios(g.stretch.enters, ray->when) > 0)) {
        return;
    }
    if (passes_inside(&g.stretch)) {
        note_hit(ray, &g.stretch, solid, id);
    } else if (ray->collider.terrain->def.seals_seams) {
        // The point is rounded toward the line's start, so the true one is within 1 of it.
        fo_vec point = point_at(ray, g.stretch.enters);
        fo_box near = fo_box_around(point, (fo_vec){{1, 1, 1}});
        fo_collider_visit(&ray->collider, &near, try_seam, &g);
    }
}

// Walking a tree ---------------------------------------------------------------------------------

typedef bool visit_box(void *context, uint32_t item, fo_box box);

typedef struct walk {
    const fo_ray *ray;
    const fo_tree *tree;
    visit_box *visit;
    void *context;
} walk;

static double estimate_of(fo_wide value) {
    return (double)value.high * 0x1p64 + (double)value.low;
}

// A slab test in floating point, with a margin that is far above its rounding. It only rules out.
static bool may_reach(const fo_ray *ray, const fo_tree_node *node, unsigned slot) {
    double enters = 0, leaves = 1;
    if (ray->found) {
        leaves = estimate_of(ray->when.part) / estimate_of(ray->when.whole);
    }
    for (unsigned axis = 0; axis < ray->collider.terrain->def.dimensions; axis++) {
        double from = (double)ray->from.axis[axis], length = (double)ray->to.axis[axis] - from;
        if (length != 0) {
            double a = (node->axis[axis].min.slot[slot] - from) / length;
            double b = (node->axis[axis].max.slot[slot] - from) / length;
            enters = FO_MAX(enters, FO_MIN(a, b));
            leaves = FO_MIN(leaves, FO_MAX(a, b));
        }
    }
    return enters <= leaves + 0x1p-40;
}

static bool walk_node(const walk *w, const fo_tree_node *node, const fo_query_box *bounds) {
    for (unsigned slots = fo_slots_overlapping(node, bounds, w->tree->dimensions); slots;) {
        unsigned slot = fo_next_slot(&slots);
        uint32_t child = node->child[slot];
        if (may_reach(w->ray, node, slot) &&
            !(child ? walk_node(w, &w->tree->nodes.items[child], bounds)
                    : w->visit(w->context, node->lowest[slot],
                               fo_slot_box(node, slot, w->tree->dimensions)))) {
            return false;
        }
    }
    return true;
}

// Like fo_tree_visit, for the items that the line may touch no later than its first hit so far.
static bool walk_tree(const fo_ray *ray, const fo_tree *tree, visit_box *visit, void *context) {
    fo_query_box bounds;
    for (unsigned axis = 0; axis < 3; axis++) {
        bounds.min[axis] = (double)(FO_MIN(ray->from.axis[axis], ray->to.axis[axis]) - 1);
        bounds.max[axis] = (double)(FO_MAX(ray->from.axis[axis], ray->to.axis[axis]) + 1);
    }
    return tree->nodes.count == 0 ||
           walk_node(&(walk){ray, tree, visit, context}, tree->nodes.items, &bounds);
}

typedef struct cast {
    fo_ray ray;
    bool wants_first; // Otherwise any hit will do.
} cast;

static bool try_fixed(void *context, uint32_t item, fo_box box) {
    cast *c = context;
    (void)box;
    try_solid(&c->ray, fo_terrain_solid(c->ray.collider.terrain, item), FO_NONE);
    return c->wants_first || !c->ray.found;
}

static bool try_mover(void *context, uint32_t item, fo_box box) {
    cast *c = context;
    const fo_mover *mover = &c->ray.collider.movers->list.items[item];
    if (mover->id != c->ray.collider.asker) {
        try_solid(&c->ray, &(fo_solid){box, mover->type}, mover->id);
    }
    return c->wants_first || !c->ray.found;
}

static fo_ray cast_line(const fo_collider *collider, fo_vec from, fo_vec to, bool wants_first) {
    cast c = {{from, to, *collider}, wants_first};
    if (walk_tree(&c.ray, &collider->terrain->tree, try_fixed, &c) &&
        fo_collider_mover_count(collider)) {
        walk_tree(&c.ray, &collider->movers->index.tree, try_mover, &c);
    }
    return c.ray;
}

fo_ray fo_ray_cast(const fo_collider *collider, fo_vec from, fo_vec to) {
    return cast_line(collider, from, to, true);
}

bool fo_ray_is_blocked(const fo_collider *collider, fo_vec from, fo_vec to) {
    return cast_line(collider, from, to, false).found;
}

typedef struct targets {
    fo_ray *ray;
    fo_identify_item *identify;
    void *context;
} targets;

void fo_ray_try_box(fo_ray *ray, fo_box box, fo_id id) {
    stretch s;
    if (find_stretch(ray, &(fo_solid){box}, &s) && passes_inside(&s)) {
        note_hit(ray, &s, NULL, id);
    }
}

static bool try_target(void *context, uint32_t item, fo_box box) {
    const targets *t = context;
    fo_id id = t->identify(t->context, item);
    if (id) {
        fo_ray_try_box(t->ray, box, id);
    }
    return true;
}

void fo_ray_try_tree(fo_ray *ray, const fo_tree *tree, fo_identify_item *identify, void *context) {
    walk_tree(ray, tree, try_target, &(targets){ray, identify, context});
}

// The result -------------------------------------------------------------------------------------

typedef struct cover {
    fo_box cell;
    unsigned dimensions;
} cover;

static bool leaves_uncovered(void *context, const fo_solid *solid, fo_id id) {
    const cover *c = context;
    (void)id;
    return solid->type != FO_SOLID_FULL || !fo_boxes_overlap(&c->cell, &solid->box, c->dimensions);
}

// Whether a full solid lies against the face across an axis, where the line comes in.
static bool is_covered(const fo_ray *ray, fo_vec point, unsigned face) {
    cover c = {{point, point}, ray->collider.terrain->def.dimensions};
    for (unsigned axis = 0; axis < c.dimensions; axis++) {
        int64_t onward = fo_signum(ray->to.axis[axis] - ray->from.axis[axis]);
        int64_t next = point.axis[axis] + (axis == face ? -onward : onward);
        c.cell.min.axis[axis] = FO_MIN(point.axis[axis], next);
        c.cell.max.axis[axis] = FO_MAX(point.axis[axis], next);
    }
    return !fo_collider_visit(&ray->collider, &c.cell, leaves_uncovered, &c);
}

// A line that hits a wall just where two tiles meet enters one of them by a corner. The face that
// the other tile covers is not the one that was hit.
static fo_vec normal_at(const fo_ray *ray, fo_vec point) {
    if (ray->slope) {
        fo_slope slope = fo_slope_of(ray->slope, ray->collider.terrain->down);
        return fo_unit((fo_vec){{fo_saturate(-slope.uphill.sign * slope.height),
                                 fo_saturate(-slope.down.sign * slope.width)}});
    }
    fo_vec normal = {0};
    if (ray->faces) {
        unsigned open = 0;
        for (unsigned axis = 0; axis < 3; axis++) {
            open |= ray->faces >> axis & 1 && !is_covered(ray, point, axis) ? 1U << axis : 0;
        }
        unsigned axis = (unsigned)__builtin_ctz(open ? open : ray->faces);
        normal.axis[axis] = fo_sign(ray->from.axis[axis] - ray->to.axis[axis]);
    }
    return normal;
}

fo_ray_hit fo_ray_result(const fo_ray *ray) {
    if (!ray->found) {
        return (fo_ray_hit){.point = ray->to};
    }
    fo_vec point = point_at(ray, ray->when);
    return (fo_ray_hit){true, point, normal_at(ray, point), ray->id};
}
