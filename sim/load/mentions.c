#include "sim/load/mentions.h"

#include "sim/base/mix.h"
#include "sim/model/symbols.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static bool is_in_word(char c) {
    return (unsigned char)c >= 0x80 || isalnum(c) || c == '_';
}

void fo_mention(fo_mentions *m, const fo_node *node) {
    for (const char *at = fo_count_of(node, FO_SCALAR) ? node->text : ""; *at;) {
        size_t size = 0;
        while (is_in_word(at[size])) {
            size++;
        }
        if (size && !isdigit((unsigned char)*at)) {
            *FO_ADD(m->arena, m->words) = fo_digest(fo_arena_text(m->arena, at, size));
        }
        at += FO_MAX(size, 1);
    }
    FO_EACH_ITEM (item, node) {
        fo_mention(m, item);
    }
    FO_EACH_PAIR (pair, node) {
        fo_mention(m, &pair->key);
        fo_mention(m, &pair->value);
    }
}

static int compare_digests(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

bool fo_is_mentioned(const fo_mentions *m, const char *key) {
    char word[FO_MAX_NAME_SIZE + 1];
    (void)snprintf(word, sizeof word, "%.*s", (int)strcspn(key, " ("), key);
    uint64_t digest = fo_digest(word);
    return m->sorted_count &&
           bsearch(&digest, m->words.items, m->sorted_count, sizeof digest, compare_digests);
}

void fo_follow_mentions(fo_mentions *m, const fo_node *const *maps, size_t count) {
    for (size_t known = SIZE_MAX; known != m->sorted_count && m->words.count;) {
        known = m->sorted_count;
        uint64_t *words = m->words.items;
        qsort(words, m->words.count, sizeof *words, compare_digests);
        m->sorted_count = 1;
        for (size_t i = 1; i < m->words.count; i++) {
            if (words[i] != words[m->sorted_count - 1]) {
                words[m->sorted_count++] = words[i];
            }
        }
        m->words.count = m->sorted_count;
        for (size_t i = 0; i < count; i++) {
            FO_EACH_PAIR (pair, maps[i]) {
                fo_mention(m, fo_is_mentioned(m, pair->key.text) ? &pair->value : NULL);
            }
        }
    }
}
