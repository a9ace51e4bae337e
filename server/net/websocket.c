// This uses wslay's frame layer. Its event layer reserves whatever size a header claims, and queues
// pongs without limit.
#include "server/net/websocket.h"

#include "server/net/sha1.h"
#include "sim/base/list.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <wslay/wslay.h>

enum { MAX_CONTROL_SIZE = 125, KEPT_CAPACITY = 64 * 1024 };

struct fo_websocket {
    wslay_frame_context_ptr frames;
    const char *input;
    size_t input_size;
    uint64_t frame_read; // How much of the current frame's payload has come.
    uint8_t opcode;      // Of the message under way; 0 between messages.
    fo_buffer message;
    char control[MAX_CONTROL_SIZE]; // Apart, as a control frame may come within a message.
};

static ssize_t give_input(uint8_t *room, size_t capacity, int flags, void *context) {
    (void)flags;
    fo_websocket *websocket = context;
    size_t size = FO_MIN(capacity, websocket->input_size);
    if (size == 0) {
        return -1;
    }
    memcpy(room, websocket->input, size);
    websocket->input += size;
    websocket->input_size -= size;
    return (ssize_t)size;
}

fo_websocket *fo_websocket_create(void) {
    static const struct wslay_frame_callbacks callbacks = {.recv_callback = give_input};
    fo_websocket *websocket = calloc(1, sizeof *websocket);
    if (websocket && wslay_frame_context_init(&websocket->frames, &callbacks, websocket) != 0) {
        free(websocket);
        return NULL;
    }
    return websocket;
}

void fo_websocket_destroy(fo_websocket *websocket) {
    if (websocket) {
        wslay_frame_context_free(websocket->frames);
        fo_buffer_free(&websocket->message);
        free(websocket);
    }
}

void fo_websocket_feed(fo_websocket *websocket, const char *bytes, size_t size) {
    websocket->input = bytes;
    websocket->input_size = size;
}

static bool is_in_order(const fo_websocket *websocket, const struct wslay_frame_iocb *frame) {
    switch (frame->opcode) {
    case WSLAY_CONTINUATION_FRAME:
        return websocket->opcode != 0;
    case FO_WS_TEXT:
    case FO_WS_BINARY:
        return websocket->opcode == 0;
    case FO_WS_CLOSE:
    case FO_WS_PING:
    case FO_WS_PONG:
        return frame->fin && frame->payload_length <= MAX_CONTROL_SIZE;
    default:
        return false;
    }
}

// Takes one piece of a frame's payload. Gives FO_WS_NOTHING until the frame is whole.
static fo_websocket_event take(fo_websocket *websocket, const struct wslay_frame_iocb *piece,
                               size_t max_size) {
    uint64_t offset = websocket->frame_read;
    if (offset == 0 && (!piece->mask || piece->rsv || !is_in_order(websocket, piece))) {
        return (fo_websocket_event){FO_WS_BROKEN};
    }
    bool is_whole = offset + piece->data_length == piece->payload_length;
    websocket->frame_read = is_whole ? 0 : offset + piece->data_length;

    if (wslay_is_ctrl_frame(piece->opcode)) {
        memcpy(websocket->control + offset, piece->data, piece->data_length);
        return (fo_websocket_event){is_whole ? FO_WS_MESSAGE : FO_WS_NOTHING, piece->opcode,
                                    websocket->control, (size_t)piece->payload_length};
    }
    fo_buffer *message = &websocket->message;
    if (websocket->opcode == 0) {
        websocket->opcode = piece->opcode;
        fo_buffer_clear(message);
    }
    uint64_t size = message->size + (piece->payload_length - offset);
    fo_buffer_add(message, piece->data, piece->data_length);
    if (size > max_size || message->failed) {
        return (fo_websocket_event){FO_WS_TOO_LARGE};
    }
    if (!is_whole || !piece->fin) {
        return (fo_websocket_event){is_whole ? FO_WS_FRAGMENT : FO_WS_NOTHING};
    }
    fo_opcode opcode = websocket->opcode;
    websocket->opcode = 0;
    return (fo_websocket_event){FO_WS_MESSAGE, opcode, message->bytes, message->size};
}

fo_websocket_event fo_websocket_next(fo_websocket *websocket, size_t max_size) {
    fo_websocket_event event = {FO_WS_NOTHING};
    if (websocket->opcode == 0 && websocket->message.capacity > KEPT_CAPACITY) {
        fo_buffer_free(&websocket->message);
    }
    while (event.type == FO_WS_NOTHING) {
        struct wslay_frame_iocb piece = {0};
        ssize_t result = wslay_frame_recv(websocket->frames, &piece);
        if (result == WSLAY_ERR_WANT_READ) {
            if (websocket->input_size == 0) {
                break;
            }
        } else if (result < 0) {
            event.type = FO_WS_BROKEN;
        } else if (piece.data_length > 0 || piece.payload_length == 0) {
            event = take(websocket, &piece, max_size);
        }
    }
    return event;
}

size_t fo_websocket_header(uint8_t header[FO_WS_HEADER_MAX], fo_opcode opcode, size_t size) {
    size_t extra = size <= MAX_CONTROL_SIZE ? 0 : size <= UINT16_MAX ? 2 : 8;
    header[0] = (uint8_t)(0x80 | opcode);
    header[1] = extra == 0 ? (uint8_t)size : extra == 2 ? 126 : 127;
    for (size_t i = 0; i < extra; i++) {
        header[1 + extra - i] = (uint8_t)((uint64_t)size >> 8 * i);
    }
    return 2 + extra;
}

bool fo_websocket_accept(const char *key, char accept[FO_WS_ACCEPT_SIZE + 1]) {
    if (strlen(key) != FO_WS_KEY_SIZE) {
        return false;
    }
    char salted[64];
    int size = snprintf(salted, sizeof salted, "%.24s258EAFA5-E914-47DA-95CA-C5AB0DC85B11", key);
    uint8_t digest[FO_SHA1_SIZE];
    fo_sha1(salted, (size_t)size, digest);
    sodium_bin2base64(accept, FO_WS_ACCEPT_SIZE + 1, digest, sizeof digest,
                      sodium_base64_VARIANT_ORIGINAL);
    return true;
}
