#include "sim/base/mix.h"
#include "sim/model/game.h"

#include <string.h>

// The slot that holds `text`, or the empty one where it belongs.
static fo_symbol *slot_of(const fo_symbols *symbols, const char *text) {
    size_t mask = symbols->slot_count - 1, i = (size_t)fo_digest(text) & mask;
    while (symbols->slots[i] && strcmp(symbols->texts.items[symbols->slots[i]], text) != 0) {
        i = (i + 1) & mask;
    }
    return &symbols->slots[i];
}

static fo_symbol append(fo_game *game, const char *text) {
    *FO_ADD(&game->arena, game->symbols.texts) = text;
    *FO_ADD(&game->arena, game->symbols.meanings) =
        (fo_meaning){FO_NO_INDEX, FO_NO_INDEX, FO_NO_INDEX, FO_NO_INDEX, FO_NO_INDEX};
    return (fo_symbol)game->symbols.texts.count - 1;
}

fo_symbol fo_intern(fo_game *game, const char *text) {
    fo_symbols *symbols = &game->symbols;
    if (!symbols->texts.count) {
        append(game, NULL);
    }
    if (symbols->texts.count * 2 > symbols->slot_count) {
        symbols->slot_count = FO_MAX(64, symbols->slot_count * 2);
        symbols->slots = FO_NEW(&game->arena, fo_symbol, symbols->slot_count);
        for (fo_symbol symbol = 1; symbol < symbols->texts.count; symbol++) {
            *slot_of(symbols, symbols->texts.items[symbol]) = symbol;
        }
    }
    fo_symbol *slot = slot_of(symbols, text);
    if (!*slot) {
        *slot = append(game, fo_arena_text(&game->arena, text, strlen(text)));
    }
    return *slot;
}

fo_symbol fo_find_symbol(const fo_game *game, const char *text) {
    return game->symbols.slot_count ? *slot_of(&game->symbols, text) : 0;
}

const char *fo_game_spell(const fo_game *game, fo_cell name) {
    return game->symbols.texts.items[name];
}

static uint32_t index_as(const fo_game *game, fo_symbol symbol, fo_role role) {
    const fo_meaning *m = fo_meaning_of(game, symbol);
    uint32_t signal = m->is_heard || m->is_sent ? symbol : FO_NO_INDEX;
    return (uint32_t[]){m->kind, m->group, m->zone, m->animation, m->input, signal}[role];
}

uint32_t fo_index_named(const fo_game *game, const char *name, fo_role role) {
    return index_as(game, fo_find_symbol(game, name), role);
}

fo_guess fo_guess_name(const fo_game *game, const char *wrong, fo_role role) {
    fo_guess guess = {.wrong = wrong};
    for (fo_symbol symbol = 1; symbol < game->symbols.texts.count; symbol++) {
        if (index_as(game, symbol, role) != FO_NO_INDEX) {
            fo_guess_consider(&guess, fo_game_spell(game, symbol));
        }
    }
    return guess;
}

const char *fo_role_word(fo_role role) {
    static const char *const words[] = {"kind",      "kind or tag", "zone",
                                        "animation", "input",       "signal"};
    return words[role];
}
