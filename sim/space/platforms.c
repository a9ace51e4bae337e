// A mover and the solids that it carries form a *stack*, which shifts as one rigid thing until a
// member is stopped. That member is left behind, with all that it carries, and the rest go on. The
// loose boxes that the stack carries are its *passengers*.
#include "sim/space/platforms.h"

typedef struct fo_platform_body {
    fo_id id;
    size_t first_rider, rider_count;
    uint32_t carrier; // The one mover that carries it in this tick, once one has; or FO_NO_ITEM.
    size_t crush;     // Its place in the list of crushes, from 1; or 0.
    // These last for one shift, or one stretch of it.
    bool is_left_behind;
    uint32_t support; // The lowest member of the stack that it rides; FO_NO_ITEM if it rides none.
    fo_sweep_hit hit; // What would stop a member of the stack.
    int64_t owed;     // How far a loose box must go.
} body;

// A loose box in the way of a member of the stack.
typedef struct fo_push {
    uint32_t pusher, victim;
    int64_t gap;
    bool is_pinned; // It stops the pusher, after `limit`, before any solid would.
    int64_t limit;
} push;

typedef struct shove {
    fo_platforms *platforms;
    uint32_t leader, member; // The mover whose move this is, and the one being looked at.
    fo_direction way;
    int64_t reach; // What is left of the shift.
    int64_t clearance;
} shove;

static uint32_t mover_count(const fo_platforms *p) {
    return (uint32_t)fo_collider_mover_count(p->collider);
}

static bool has_given_up(const fo_platforms *p) {
    return p->is_out_of_memory || p->work > p->most_work;
}

static fo_box box_of(const fo_platforms *p, uint32_t index) {
    return index < mover_count(p) ? p->collider->movers->index.boxes.items[index]
                                  : p->loose.boxes.items[index - mover_count(p)];
}

static void place(fo_platforms *p, uint32_t index, fo_box box) {
    if (index < mover_count(p)) {
        fo_dynamic_tree_move(&p->collider->movers->index, index, box);
    } else {
        fo_dynamic_tree_move(&p->loose, index - mover_count(p), box);
    }
}

static void add_body(fo_platforms *p, fo_id id) {
    p->is_out_of_memory |=
        !FO_PUSH(p->bodies, (body){id, .carrier = FO_NO_ITEM, .support = FO_NO_ITEM});
}

void fo_platforms_begin(fo_platforms *p, fo_collider *collider, int64_t most_work) {
    p->collider = collider;
    p->loose.boxes.count = p->crushes.count = p->bodies.count = p->riders.count = 0;
    p->work = 0;
    p->most_work = most_work;
    p->is_out_of_memory = false;
    for (uint32_t i = 0; i < mover_count(p); i++) {
        add_body(p, collider->movers->list.items[i].id);
    }
}

void fo_platforms_add_loose(fo_platforms *p, fo_id id, fo_box box) {
    add_body(p, id);
    p->is_out_of_memory |= !FO_PUSH(p->loose.boxes, box);
}

void fo_platforms_free(fo_platforms *p) {
    fo_dynamic_tree_free(&p->loose);
    FO_FREE(p->crushes);
    FO_FREE(p->bodies);
    FO_FREE(p->riders);
    FO_FREE(p->stack);
    FO_FREE(p->passengers);
    FO_FREE(p->left_behind);
    FO_FREE(p->pushes);
}

// The gap from the member in hand to another body; negative if that is not in its way.
static int64_t gap_to(const shove *s, uint32_t other) {
    const fo_platforms *p = s->platforms;
    fo_box from = box_of(p, s->member), to = box_of(p, other);
    return fo_box_gap(&from, s->way, &to, p->collider->terrain->def.dimensions);
}

// Riders -----------------------------------------------------------------------------------------

static bool note_solid_rider(void *context, uint32_t index) {
    const shove *s = context;
    fo_platforms *p = s->platforms;
    if (index != s->member && gap_to(s, index) == 0) {
        p->work++;
        p->is_out_of_memory |= !FO_PUSH(p->riders, index);
    }
    return !has_given_up(p);
}

static bool note_loose_rider(void *context, uint32_t item) {
    const shove *s = context;
    return note_solid_rider(context, item + mover_count(s->platforms));
}

void fo_platforms_find_riders(fo_platforms *p) {
    const fo_terrain *terrain = p->collider->terrain;
    p->is_out_of_memory |= !fo_dynamic_tree_build(&p->loose, terrain->def.dimensions);
    for (uint32_t i = 0; terrain->has_gravity && i < mover_count(p) && !has_given_up(p); i++) {
        shove s = {p, .member = i, .way = fo_opposite(terrain->down)};
        fo_box top = fo_box_ahead(box_of(p, i), s.way, 0);
        body *mover = &p->bodies.items[i];
        mover->first_rider = p->riders.count;
        fo_tree_visit(&p->collider->movers->index.tree, &top, note_solid_rider, &s);
        fo_tree_visit(&p->loose.tree, &top, note_loose_rider, &s);
        mover->rider_count = p->riders.count - mover->first_rider;
    }
}

// Stacks -----------------------------------------------------------------------------------------

static void join_stack(fo_platforms *p, uint32_t index) {
    bool is_solid = index < mover_count(p);
    fo_indices *list = is_solid ? &p->stack : &p->passengers;
    p->is_out_of_memory |= !FO_PUSH(*list, index);
    if (is_solid) {
        p->collider->movers->list.items[index].is_hidden = true;
    }
}

// Members are hidden from the collider, since things that move together cannot stop each other.
static void form_stack(const shove *s) {
    fo_platforms *p = s->platforms;
    p->stack.count = p->passengers.count = p->pushes.count = 0;
    join_stack(p, s->leader);
    for (size_t i = 0; i < p->stack.count; i++) {
        uint32_t member = p->stack.items[i];
        const body *carrier = &p->bodies.items[member];
        for (size_t r = 0; r < carrier->rider_count; r++) {
            uint32_t index = p->riders.items[carrier->first_rider + r];
            body *rider = &p->bodies.items[index];
            p->work++;
            if (index == s->leader || rider->is_left_behind ||
                (rider->carrier != FO_NO_ITEM && rider->carrier != member)) {
                continue;
            }
            if (rider->support == FO_NO_ITEM) {
                join_stack(p, index);
            }
            rider->support = FO_MIN(rider->support, member);
        }
    }
}

static void dissolve_stack(fo_platforms *p) {
    FO_EACH (member, p->stack) {
        p->collider->movers->list.items[*member].is_hidden = false;
        p->bodies.items[*member].support = FO_NO_ITEM;
    }
    FO_EACH (passenger, p->passengers) {
        p->bodies.items[*passenger].support = FO_NO_ITEM;
    }
}

static int64_t room_for(const shove *s, uint32_t index, int64_t reach) {
    return fo_collider_sweep(s->platforms->collider, box_of(s->platforms, index), s->way, reach,
                             false)
        .gap;
}

static bool note_push(void *context, uint32_t item) {
    const shove *s = context;
    fo_platforms *p = s->platforms;
    uint32_t victim = item + mover_count(p);
    int64_t gap = gap_to(s, victim);
    if (gap >= 0 && gap < s->clearance) {
        fo_sweep_hit hit = {gap + room_for(s, victim, s->clearance - gap),
                            p->bodies.items[victim].id};
        bool is_pinned = hit.gap < s->clearance;
        body *pusher = &p->bodies.items[s->member];
        pusher->hit = is_pinned && fo_is_earlier_hit(hit, pusher->hit) ? hit : pusher->hit;
        p->work++;
        p->is_out_of_memory |=
            !FO_PUSH(p->pushes, (push){s->member, victim, gap, is_pinned, hit.gap});
    }
    return !has_given_up(p);
}

// Finds what would stop a member, and lists the loose boxes that it would push on the way there.
static int64_t look_ahead(shove *s, uint32_t member, bool drops) {
    fo_platforms *p = s->platforms;
    fo_box box = box_of(p, member);
    body *self = &p->bodies.items[member];
    self->hit = fo_collider_sweep(p->collider, box, s->way, s->reach, drops);
    s->member = member;
    s->clearance = FO_MIN(self->hit.gap, s->reach);
    if (p->collider->movers->list.items[member].type == FO_SOLID_FULL ||
        fo_is_same_direction(s->way, fo_opposite(p->collider->terrain->down))) {
        fo_box ahead = fo_box_ahead(box, s->way, s->clearance);
        fo_tree_visit(&p->loose.tree, &ahead, note_push, s);
    }
    return self->hit.gap;
}

static void settle_debt(const shove *s, uint32_t index) {
    body *loose = &s->platforms->bodies.items[index];
    if (loose->owed) {
        place(s->platforms, index, fo_box_moved(box_of(s->platforms, index), s->way, loose->owed));
        loose->owed = 0;
    }
}

static void advance(const shove *s, int64_t distance) {
    fo_platforms *p = s->platforms;
    FO_EACH (passenger, p->passengers) {
        body *rider = &p->bodies.items[*passenger];
        int64_t room = room_for(s, *passenger, distance);
        rider->carrier = rider->support;
        rider->owed = FO_MIN(room, distance);
    }
    FO_EACH (pushed, p->pushes) {
        body *victim = &p->bodies.items[pushed->victim];
        victim->owed = FO_MAX(victim->owed, distance - pushed->gap);
    }
    FO_EACH (passenger, p->passengers) {
        settle_debt(s, *passenger);
    }
    FO_EACH (pushed, p->pushes) {
        settle_debt(s, pushed->victim);
    }
    FO_EACH (member, p->stack) {
        body *solid = &p->bodies.items[*member];
        solid->carrier = *member == s->leader ? solid->carrier : solid->support;
        place(p, *member, fo_box_moved(box_of(p, *member), s->way, distance));
    }
}

// Crushing ---------------------------------------------------------------------------------------

// Of the solids that pin a box at one moment, the lowest is named, whichever is looked at first.
static void crush(const shove *s, uint32_t index, uint32_t by, size_t first_crush) {
    fo_platforms *p = s->platforms;
    body *victim = &p->bodies.items[index];
    fo_id solid = p->bodies.items[by].id;
    if (!victim->crush) {
        p->is_out_of_memory |= !FO_PUSH(p->crushes, (fo_crush){victim->id, solid, s->way});
        victim->crush = p->crushes.count;
    } else if (victim->crush > first_crush) {
        fo_crush *same = &p->crushes.items[victim->crush - 1];
        same->solid = FO_MIN(same->solid, solid);
    }
}

// The stack has gone `distance`, which is less than it wanted to.
static void stop_members(shove *s, int64_t distance) {
    fo_platforms *p = s->platforms;
    size_t first_crush = p->crushes.count;
    FO_EACH (pushed, p->pushes) {
        if (pushed->is_pinned && pushed->limit == distance) {
            crush(s, pushed->victim, pushed->pusher, first_crush);
        }
    }
    bool is_lifting = fo_is_same_direction(s->way, fo_opposite(p->collider->terrain->down));
    FO_EACH (member, p->stack) {
        body *solid = &p->bodies.items[*member];
        if (solid->hit.gap != distance || *member == s->leader) {
            continue;
        }
        s->member = solid->support;
        if (is_lifting && gap_to(s, *member) == 0) {
            crush(s, *member, solid->support, first_crush);
        }
        solid->is_left_behind = true;
        p->is_out_of_memory |= !FO_PUSH(p->left_behind, *member);
    }
}

// Shifting ---------------------------------------------------------------------------------------

// Shifts the stack until its first member is stopped, and gives how far that was.
static int64_t shift_one_stretch(shove *s, bool drops) {
    fo_platforms *p = s->platforms;
    form_stack(s);
    int64_t distance = s->reach;
    // A crate that rests on the ground is stopped at once, and need not ask what it carries.
    bool is_resting = look_ahead(s, s->leader, drops) == 0 && !p->pushes.count;
    for (size_t i = 0; i < p->stack.count && !is_resting && !has_given_up(p); i++) {
        int64_t room =
            i ? look_ahead(s, p->stack.items[i], false) : p->bodies.items[s->leader].hit.gap;
        distance = FO_MIN(distance, room);
    }
    distance = is_resting || has_given_up(p) ? 0 : distance;
    if (distance) {
        advance(s, distance);
    }
    if (distance < s->reach && !is_resting) {
        stop_members(s, distance);
    }
    dissolve_stack(p);
    return distance;
}

static fo_sweep_hit shift_stack(void *context, fo_move *move, fo_direction way, int64_t reach) {
    shove *s = context;
    fo_platforms *p = s->platforms;
    fo_sweep_hit hit = {reach + 1};
    s->way = way;
    s->reach = reach;
    do {
        int64_t distance = shift_one_stretch(s, move->drops && s->reach == reach);
        s->reach -= distance;
        fo_sweep_hit own = p->bodies.items[s->leader].hit;
        if (own.gap == distance) {
            hit = (fo_sweep_hit){reach - s->reach, own.id};
        }
    } while (s->reach > 0 && hit.gap > reach && !has_given_up(p));
    FO_EACH (index, p->left_behind) {
        p->bodies.items[*index].is_left_behind = false;
    }
    p->left_behind.count = 0;
    move->box = box_of(p, s->leader);
    return hit;
}

void fo_platforms_move(fo_platforms *p, uint32_t mover, fo_move *move) {
    move->box = box_of(p, mover);
    if (has_given_up(p)) {
        return;
    }
    fo_collider others = fo_collider_seen_by(p->collider, p->bodies.items[mover].id);
    move->box = fo_collider_push_out(&others, move->box);
    place(p, mover, move->box);
    fo_move_with(p->collider->terrain, move, shift_stack, &(shove){p, mover});
}
