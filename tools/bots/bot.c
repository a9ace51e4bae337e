#include "tools/bots/bot.h"

#include <string.h>

static void give_up(fo_player_bot *bot, const char *code, const char *message) {
    fo_tally_error(bot->tally, code, message);
    fo_client_link_hang_up(&bot->link, NULL);
}

static fo_writer begin_draft(fo_player_bot *bot) {
    fo_buffer_clear(&bot->draft);
    return bot->speaks_json ? fo_json_writer(&bot->draft) : fo_msgpack_writer(&bot->draft);
}

static void send_draft(fo_player_bot *bot) {
    if (bot->draft.failed) {
        give_up(bot, "no_memory", "out of memory");
        return;
    }
    fo_client_link_send(&bot->link, bot->draft.bytes, bot->draft.size);
    if (!fo_bot_is_connected(bot)) {
        give_up(bot, "disconnected", bot->link.problem);
    }
}

void fo_bot_open(fo_player_bot *bot, int socket, const fo_bot_hello *hello) {
    bot->link = (fo_client_link){.socket = socket, .is_connected = true};
    bot->speaks_json = strcmp(hello->encoding, "json") == 0;
    if (strcmp(hello->encoding, "packed") == 0 && !(bot->decoder = fo_decoder_create())) {
        give_up(bot, "no_memory", "out of memory");
        return;
    }
    fo_writer out = begin_draft(bot);
    fo_write_map(&out);
    fo_write_text(fo_key(&out, "type"), "hello");
    fo_write_integer(fo_key(&out, "protocol"), 1);
    fo_write_text(fo_key(&out, "role"), "player");
    fo_write_text(fo_key(&out, "encoding"), hello->encoding);
    fo_write_text(fo_key(&out, "name"), hello->name);
    fo_write_text(fo_key(&out, "room"), hello->room);
    fo_write_text(fo_key(&out, "token"), hello->token);
    fo_write_unsigned(fo_key(&out, "rate"), hello->rate);
    fo_write_end(&out);
    send_draft(bot);
}

void fo_bot_close(fo_player_bot *bot) {
    fo_client_link_free(&bot->link);
    fo_decoder_destroy(bot->decoder);
    fo_unpacked_free(&bot->message);
    fo_buffer_free(&bot->draft);
    fo_gamepad_free(&bot->gamepad);
}

void fo_bot_act(fo_player_bot *bot) {
    if (!bot->has_joined || bot->sent - bot->acked == FO_BOT_MAX_UNANSWERED) {
        return;
    }
    fo_writer out = begin_draft(bot);
    fo_gamepad_press(&bot->gamepad, ++bot->sent, &out);
    bot->tally->inputs++;
    bot->sent_at[bot->sent % FO_BOT_MAX_UNANSWERED] = fo_clock_now();
    send_draft(bot);
}

// An `ack` answers its own input and all before it.
static void hear_frame(fo_player_bot *bot, const msgpack_object *frame) {
    bot->tally->frames++;
    bot->tally->joined += !bot->has_joined;
    bot->has_joined = true;
    int64_t ack;
    if (fo_as_integer(fo_map_get(frame, "ack"), 0, (int64_t)bot->sent, &ack)) {
        fo_nanos now = fo_clock_now();
        while (bot->acked < (uint64_t)ack) {
            fo_tally_latency(bot->tally, now - bot->sent_at[++bot->acked % FO_BOT_MAX_UNANSWERED]);
        }
    }
}

static void hear_error(fo_player_bot *bot, const msgpack_object *error) {
    fo_client_error said;
    bool has_code = fo_as_text(fo_map_get(error, "code"), said.code, sizeof said.code);
    bool has_words = fo_as_text(fo_map_get(error, "message"), said.message, sizeof said.message);
    fo_tally_error(bot->tally, has_code ? said.code : "unknown", has_words ? said.message : "");
}

static void hear(fo_player_bot *bot, fo_bytes bytes) {
    bot->tally->bytes += sizeof(uint32_t) + bytes.size;
    bool is_json = bytes.size > 0 && bytes.data[0] == '{';
    fo_error error;
    if (!(is_json ? fo_unpack_json : fo_unpack)(&bot->message, bytes, &error) ||
        (bot->decoder &&
         fo_decoder_read(bot->decoder, bytes.data, bytes.size) == FO_CLIENT_ENDED)) {
        give_up(bot, "bad_message", "the server sent a message that cannot be read");
        return;
    }
    const msgpack_object *message = &bot->message.root, *type = fo_map_get(message, "type");
    bot->was_sent_away = fo_is_text(type, "error");
    if (bot->was_sent_away) {
        hear_error(bot, message);
    } else if (fo_is_text(type, "frame")) {
        hear_frame(bot, message);
    } else if (fo_is_text(type, "welcome") &&
               !fo_gamepad_learn(&bot->gamepad, fo_map_get(message, "game"))) {
        give_up(bot, "no_memory", "out of memory");
    }
}

// This reads the socket for one message, and then only empties the link's buffer. If it read until
// the socket was empty, a swarm that had fallen behind might never get back to its timers.
void fo_bot_listen(fo_player_bot *bot) {
    fo_client_link *link = &bot->link;
    do {
        size_t size;
        const uint8_t *bytes = fo_client_link_receive(link, &size);
        if (!bytes) {
            if (!fo_bot_is_connected(bot) && !bot->was_sent_away) {
                give_up(bot, "disconnected", link->problem);
            }
            return;
        }
        hear(bot, (fo_bytes){(const char *)bytes, size});
    } while (fo_bot_is_connected(bot) && fo_client_link_has_message(link));
}
