// A kind's `touch`, and the groups with conditions that a kind's keys may hold.
#include "sim/base/text.h"
#include "sim/load/loader.h"
#include "sim/number/decimal.h"

#include <string.h>

#define SPACES " \t\n"

static bool starts_with_word(const char *text, const char *word) {
    return fo_starts_with(text, word) && strchr(SPACES "(", text[strlen(word)]);
}

// The compiler parses all of a group that has `within` or `where`. Only its name is read here.
fo_filtered_group fo_load_filtered_group(fo_loader *loader, const fo_node *node) {
    fo_filtered_group loaded = {0};
    fo_node name = node ? *node : (fo_node){0};
    if (name.shape == FO_SCALAR && !fo_find_symbol(loader->game, name.text)) {
        bool is_quoted = name.text[0] == '"';
        size_t size = strcspn(name.text + is_quoted, is_quoted ? "\"" : SPACES);
        const char *rest = name.text + is_quoted + size;
        rest += strspn(rest, "\"" SPACES);
        if (starts_with_word(rest, "within") || starts_with_word(rest, "where")) {
            if (fo_require_format_2(loader, node, "a group with a condition")) {
                loaded.filter = fo_read_script(loader->reader, node);
            }
            name.text = fo_arena_text(&loader->reader->scratch, name.text + is_quoted, size);
            name.count = size & FO_COUNT_BITS;
        }
    }
    loaded.group = fo_load_index(loader, node ? &name : NULL, FO_AS_GROUP);
    return loaded;
}

// Whether it is more than a number or a constant. In format 1, a lone word that is no var of the
// kind is more likely a misspelt constant.
static bool is_expression(fo_loader *loader, const fo_node *node, const fo_kind *kind) {
    fo_number number;
    if (!node || node->shape != FO_SCALAR || fo_find_pair(loader->constants, node->text) ||
        fo_parse_number(node->text, node->count, &number) != FO_NOT_A_NUMBER) {
        return false;
    }
    return loader->game->format >= 2 || strpbrk(node->text, "+*/(") ||
           fo_find_setting(&kind->vars, node->text);
}

static void load_touch(fo_loader *loader, const fo_node *node, fo_kind *kind) {
    static const fo_form form = {"\"touch\"", 1, {"group", "damage", "once", "pierce", "label"}};
    const fo_node *once = fo_child(node, "once"), *pierce = fo_child(node, "pierce");
    const fo_node *damage = fo_child(node, "damage");
    fo_read_form(loader->reader, node, &form);
    fo_touch touch = {fo_load_filtered_group(loader, fo_child(node, "group"))};
    if (!is_expression(loader, damage, kind)) {
        touch.damage = fo_load_amount(loader, damage);
    } else if (fo_require_format_2(loader, damage, "a touch whose damage is an expression")) {
        touch.damage_script = fo_read_script(loader->reader, damage);
    }
    touch.label = fo_load_label(loader, fo_resolve(loader, fo_format_2_key(loader, node, "label")));
    if (touch.label) {
        fo_meaning_to_edit(loader->game, touch.label)->is_label = true;
    }
    uint32_t passes = (uint32_t)fo_load_whole(loader, pierce, 0, FO_MAX_PIERCE, 0);
    touch.once = fo_load_bool(loader, once, pierce);
    if (pierce && !touch.once) {
        fo_refuse(loader->reader, once, "\"pierce\" is for a toucher that has \"once: true\"");
    }
    if (touch.victims.group != FO_NO_INDEX) {
        kind->is_shot |= touch.once;
        kind->pierce = FO_MAX(kind->pierce, passes);
        *FO_ADD(loader->arena, kind->touches) = touch;
    }
}

void fo_load_touches(fo_loader *loader, const fo_node *node, fo_kind *kind) {
    fo_node list = fo_as_list(node);
    if (node && node->shape == FO_SEQUENCE &&
        !fo_require_format_2(loader, node, "a list of touches")) {
        return;
    }
    if (list.count > FO_MAX_TOUCHES) {
        fo_refuse(loader->reader, node, "a kind has at most %d touches", FO_MAX_TOUCHES);
        return;
    }
    FO_EACH_ITEM (item, &list) {
        load_touch(loader, item, kind);
    }
}
