#include "server/room/mailbox.h"

#include "sim/base/list.h"

#include <string.h>

// What may wait while a room is busy. Once its clients together have too much waiting, each may
// still have its fair share, so those who flood a room cannot get the others thrown out.
enum {
    MAX_CLIENT_BYTES = 2 << 20,
    MAX_ROOM_BYTES = 32 << 20,
    FAIR_SHARE_BYTES = 32 << 10,
    MAX_COMMAND_BYTES = 128 << 20,
};

void fo_mailbox_init(fo_mailbox *mailbox, fo_pool *pool, fo_task *task) {
    *mailbox = (fo_mailbox){.pool = pool, .task = task, .facts.due = FO_NEVER};
    mailbox->next = &mailbox->first;
    FO_ASSERT(uv_mutex_init(&mailbox->lock) == 0);
}

void fo_mailbox_destroy(fo_mailbox *mailbox) {
    uv_mutex_destroy(&mailbox->lock);
}

// The room is woken under the lock. After it, the room might already have read its last client's
// departure, finished and been destroyed.
static bool deliver(fo_mailbox *mailbox, fo_letter *letter, bool is_urgent) {
    uv_mutex_lock(&mailbox->lock);
    bool is_taken = !mailbox->facts.is_closing || letter->type == FO_LETTER_DEPARTURE;
    if (is_taken) {
        *mailbox->next = letter;
        mailbox->next = &letter->next;
    }
    if (is_taken && (is_urgent || mailbox->facts.due == FO_NEVER)) {
        fo_pool_wake(mailbox->pool, mailbox->task);
    }
    uv_mutex_unlock(&mailbox->lock);
    return is_taken;
}

static size_t size_of(const fo_letter *letter) {
    return sizeof *letter + letter->bytes.size + 1;
}

// Counts a letter as waiting, and says whether that is within the limits.
static bool charge(fo_mailbox *mailbox, const fo_letter *letter) {
    size_t size = size_of(letter);
    if (letter->type == FO_LETTER_MESSAGE) {
        size_t own = atomic_fetch_add(letter->client_bytes, size) + size;
        size_t all = atomic_fetch_add(&mailbox->message_bytes, size) + size;
        return own <= (all <= MAX_ROOM_BYTES ? MAX_CLIENT_BYTES : FAIR_SHARE_BYTES);
    }
    return letter->type != FO_LETTER_COMMAND ||
           atomic_fetch_add(&mailbox->command_bytes, size) + size <= MAX_COMMAND_BYTES;
}

static void refund(fo_mailbox *mailbox, const fo_letter *letter) {
    if (letter->type == FO_LETTER_MESSAGE) {
        *letter->client_bytes -= size_of(letter);
        mailbox->message_bytes -= size_of(letter);
    } else if (letter->type == FO_LETTER_COMMAND) {
        mailbox->command_bytes -= size_of(letter);
    }
}

fo_posting fo_mailbox_post(fo_mailbox *mailbox, fo_letter letter, bool is_urgent) {
    fo_letter *copy = charge(mailbox, &letter) ? malloc(size_of(&letter)) : NULL;
    if (!copy) {
        refund(mailbox, &letter);
        return FO_MAILBOX_FULL;
    }
    char *bytes = (char *)(copy + 1);
    memcpy(bytes, letter.bytes.size ? letter.bytes.data : "", letter.bytes.size);
    bytes[letter.bytes.size] = '\0';
    *copy = letter;
    copy->bytes.data = bytes;
    if (!deliver(mailbox, copy, is_urgent)) {
        fo_mailbox_discard(mailbox, copy);
        return FO_MAILBOX_CLOSED;
    }
    return FO_POSTED;
}

void fo_mailbox_post_departure(fo_mailbox *mailbox, fo_letter *departure) {
    (void)deliver(mailbox, departure, true);
}

void fo_mailbox_end(fo_mailbox *mailbox, fo_ending ending) {
    uv_mutex_lock(&mailbox->lock);
    mailbox->ending = FO_MAX(mailbox->ending, ending);
    mailbox->facts.is_closing |= ending >= FO_END_FOR_NOW;
    uv_mutex_unlock(&mailbox->lock);
    fo_pool_wake(mailbox->pool, mailbox->task);
}

fo_room_facts fo_mailbox_facts(fo_mailbox *mailbox) {
    uv_mutex_lock(&mailbox->lock);
    fo_room_facts facts = mailbox->facts;
    uv_mutex_unlock(&mailbox->lock);
    return facts;
}

fo_letter *fo_mailbox_take(fo_mailbox *mailbox, fo_ending *ending) {
    uv_mutex_lock(&mailbox->lock);
    fo_letter *first = mailbox->first;
    mailbox->first = NULL;
    mailbox->next = &mailbox->first;
    *ending = mailbox->ending;
    uv_mutex_unlock(&mailbox->lock);
    return first;
}

void fo_mailbox_discard(fo_mailbox *mailbox, fo_letter *letter) {
    refund(mailbox, letter);
    free(letter);
}

bool fo_mailbox_publish(fo_mailbox *mailbox, const fo_room_facts *facts) {
    uv_mutex_lock(&mailbox->lock);
    bool was_closing = mailbox->facts.is_closing, is_empty = !mailbox->first;
    mailbox->facts = *facts;
    mailbox->facts.is_closing |= was_closing;
    uv_mutex_unlock(&mailbox->lock);
    return is_empty;
}

fo_ending fo_mailbox_ending(fo_mailbox *mailbox) {
    uv_mutex_lock(&mailbox->lock);
    fo_ending ending = mailbox->ending;
    uv_mutex_unlock(&mailbox->lock);
    return ending;
}
