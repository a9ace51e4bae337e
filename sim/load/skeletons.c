// Bones, and the parts that are fixed to them.
#include "sim/load/loader.h"

enum { UNSEEN = FO_MAX_BONES, OPEN }; // In place of a bone's index, until it has one.

typedef struct skeleton {
    fo_loader *loader;
    fo_kind *kind;
    const fo_node *bones;
    uint32_t indexes[FO_MAX_BONES]; // From a bone's place in the map to its place in the kind.
} skeleton;

static void load_angle(skeleton *s, const fo_node *node, fo_bone *bone) {
    const fo_node *value = fo_resolve(s->loader, node);
    bool is_word = value == node && fo_count_of(node, FO_SCALAR) && node->text[0] > '9';
    if (!is_word) {
        bone->angle = fo_load_number(s->loader, value);
        return;
    }
    uint32_t var = fo_load_setting_index(s->loader, node, &s->kind->vars, "var");
    if (var == FO_NO_INDEX) {
        return;
    }
    if (s->kind->vars.items[var].value.type != FO_NUMBER) {
        fo_refuse(s->loader->reader, node, "an angle is a number, and \"%s\" has the type %s",
                  node->text, fo_type_word(s->kind->vars.items[var].value.type));
    } else if (s->kind->vars.items[var].list_max) {
        fo_refuse(s->loader->reader, node, "an angle is a number, and \"%s\" is a list",
                  node->text);
    } else {
        bone->angle_var = var;
    }
}

// Adds the bones above it first.
static uint32_t add_bone(skeleton *s, uint32_t place) {
    static const fo_form form = {"a bone", 0, {"parent", "at", "angle"}};
    if (s->indexes[place] != UNSEEN) {
        return s->indexes[place];
    }
    fo_loader *loader = s->loader;
    const fo_pair *pair = &s->bones->pairs[place];
    const fo_node *parent = fo_child(&pair->value, "parent");
    s->indexes[place] = OPEN;
    fo_read_form(loader->reader, &pair->value, &form);
    fo_bone bone = {fo_intern(loader->game, pair->key.text), .angle_var = FO_NO_INDEX};
    bone.parent = fo_load_key_index(loader, parent, s->bones, "bone");
    bone.parent = bone.parent == FO_NO_INDEX ? FO_NO_INDEX : add_bone(s, bone.parent);
    if (bone.parent == OPEN) {
        fo_refuse(loader->reader, parent, "the bone \"%s\" hangs from itself, in a cycle",
                  pair->key.text);
        bone.parent = FO_NO_INDEX;
    }
    bone.at = fo_load_vec(loader, fo_child(&pair->value, "at"));
    load_angle(s, fo_child(&pair->value, "angle"), &bone);
    s->indexes[place] = (uint32_t)s->kind->bones.count;
    *FO_ADD(loader->arena, s->kind->bones) = bone;
    return s->indexes[place];
}

static void load_part(skeleton *s, const fo_node *node) {
    static const fo_form form = {"a part", 2, {"kind", "bone", "vars"}};
    fo_loader *loader = s->loader;
    fo_read_form(loader->reader, node, &form);
    uint32_t kind = fo_load_index(loader, fo_child(node, "kind"), FO_AS_KIND);
    uint32_t bone = fo_load_key_index(loader, fo_child(node, "bone"), s->bones, "bone");
    if (kind != FO_NO_INDEX && bone != FO_NO_INDEX) {
        fo_overrides vars =
            fo_load_overrides(loader, fo_child(node, "vars"), &loader->game->kinds.items[kind]);
        *FO_ADD(loader->arena, s->kind->parts) = (fo_part){kind, s->indexes[bone], vars};
    }
}

static void load_skeleton(fo_loader *loader, const fo_node *node, fo_kind *kind) {
    skeleton s = {loader, kind, fo_load_names(loader, fo_child(node, "bones"), "bones", FO_LABEL)};
    const fo_node *parts = fo_read_list(loader->reader, fo_child(node, "parts"), "parts");
    size_t count = fo_count_of(s.bones, FO_MAP);
    if (count > FO_MAX_BONES || fo_count_of(parts, FO_SEQUENCE) > FO_MAX_PARTS) {
        fo_refuse(loader->reader, node, "a kind has at most %d bones and %d parts", FO_MAX_BONES,
                  FO_MAX_PARTS);
        return;
    }
    for (uint32_t place = 0; place < count; place++) {
        s.indexes[place] = UNSEEN;
    }
    for (uint32_t place = 0; place < count; place++) {
        add_bone(&s, place);
    }
    FO_EACH_ITEM (part, parts) {
        load_part(&s, part);
    }
}

typedef struct holder {
    const fo_kind *kind;
    const struct holder *above;
} holder;

// A kind is visited again only when it is found deeper, so at most FO_MAX_PART_DEPTH times.
static void sink_parts(fo_loader *loader, fo_kind *kind, const holder *above) {
    holder self = {kind, above};
    for (size_t i = 0; i < kind->parts.count; i++) {
        fo_kind *part = &loader->game->kinds.items[kind->parts.items[i].kind];
        const holder *same = &self;
        while (same && same->kind != part) {
            same = same->above;
        }
        if (same) {
            fo_report_error(loader->reader->report, kind->where,
                            "the parts of \"%s\" form a cycle: it holds \"%s\", which holds it",
                            kind->name, part->name);
            kind->parts.count = 0;
        } else if (kind->part_depth == FO_MAX_PART_DEPTH) {
            fo_report_error(loader->reader->report, kind->where, "parts nest at most %d deep",
                            FO_MAX_PART_DEPTH);
            kind->parts.count = 0;
        } else if (part->part_depth <= kind->part_depth) {
            part->part_depth = kind->part_depth + 1;
            sink_parts(loader, part, &self);
        }
    }
}

void fo_load_skeletons(fo_loader *loader, const fo_node *kinds) {
    FO_EACH_PAIR (pair, kinds) {
        load_skeleton(loader, &pair->value, &loader->game->kinds.items[pair - kinds->pairs]);
    }
    FO_EACH (kind, loader->game->kinds) {
        sink_parts(loader, kind, NULL);
    }
}
