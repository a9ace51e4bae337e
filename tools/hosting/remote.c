#include "tools/hosting/remote.h"

#include "proto/msgpack.h"
#include "server/net/net.h"
#include "sim/base/list.h"

#include <string.h>

#define RESULT_KEY "\"result\":" // The last key of a reply.
#define NOT_FOLIOT "what answers at %s is not a foliot server"

// Turns the status of a call on the socket into an error.
static bool check(int status, fo_error *error) {
    if (status == UV_ENOMEM) {
        return fo_fail_memory(error);
    }
    return status == 0 ||
           fo_fail(error, FO_IO,
                   status == UV_ETIMEDOUT ? "the server did not answer in time; see --timeout"
                                          : "the server closed the connection");
}

static bool send_message(const fo_remote *remote, json_t *message, fo_error *error) {
    char *text = message ? json_dumps(message, JSON_COMPACT) : NULL;
    json_decref(message);
    if (!text) {
        return fo_fail(error, FO_BAD_INPUT, "the request is not UTF-8, or memory ran out");
    }
    size_t size = strlen(text);
    uint8_t length[] = {(uint8_t)(size >> 24), (uint8_t)(size >> 16), (uint8_t)(size >> 8),
                        (uint8_t)size};
    bool is_sent = (size <= FO_MAX_TRUSTED_MESSAGE ||
                    fo_fail(error, FO_BAD_INPUT, "a request may be at most 64 MiB")) &&
                   check(fo_socket_send(remote->socket, length, sizeof length), error) &&
                   check(fo_socket_send(remote->socket, text, size), error);
    free(text);
    return is_sent;
}

static bool receive_all(fo_remote *remote, size_t size, fo_error *error) {
    fo_buffer_clear(&remote->message);
    int status = 0;
    while (status == 0 && remote->message.size < size) {
        status = fo_socket_receive(remote->socket, &remote->message, size - remote->message.size);
    }
    return check(status, error);
}

// A server that refuses a connection before it has read the hello does not know that we speak
// JSON, and says why in msgpack.
static void explain_odd_answer(const fo_remote *remote, fo_error *error) {
    fo_unpacked answer = {0};
    char reason[sizeof error->message];
    if (fo_unpack(&answer, (fo_bytes){remote->message.bytes, remote->message.size}, NULL) &&
        fo_as_text(fo_map_get(&answer.root, "message"), reason, sizeof reason)) {
        fo_fail(error, FO_BAD_INPUT, "%s", reason);
    } else {
        fo_fail(error, FO_BAD_INPUT, NOT_FOLIOT, remote->address.text);
    }
    fo_unpacked_free(&answer);
}

static json_t *exchange(fo_remote *remote, json_t *message, fo_error *error) {
    if (!send_message(remote, message, error) || !receive_all(remote, 4, error)) {
        return NULL;
    }
    const uint8_t *length = (const uint8_t *)remote->message.bytes;
    size_t size =
        (size_t)length[0] << 24 | (size_t)length[1] << 16 | (size_t)length[2] << 8 | length[3];
    if (memcmp(length, "HTTP", 4) == 0) {
        fo_fail(error, FO_BAD_INPUT, NOT_FOLIOT "; ctl cannot go through a web proxy",
                remote->address.text);
        return NULL;
    }
    if (!receive_all(remote, size, error)) {
        return NULL;
    }
    // A seed may be too large for one of Jansson's integers.
    json_t *answer = json_loadb(remote->message.bytes, size, JSON_DECODE_INT_AS_REAL, NULL);
    const char *refusal = json_string_value(json_object_get(answer, "message"));
    if (answer && !refusal) {
        return answer;
    }
    if (refusal) {
        fo_fail(error, FO_BAD_INPUT, "%s", refusal);
    } else {
        explain_odd_answer(remote, error);
    }
    json_decref(answer);
    return NULL;
}

// The token of a server on this machine is never sent to one on another.
static bool find_local_token(fo_remote *remote, fo_error *error) {
    fo_file_path path;
    return (remote->address.is_loopback &&
            fo_token_path(remote->address.port, ".token", &path, NULL) &&
            fo_read_token_file(path.text, &remote->token, NULL)) ||
           fo_fail(error, FO_BAD_INPUT,
                   "no operator token: give --operator-token-file or set FOLIOT_OPERATOR_TOKEN");
}

bool fo_remote_open(fo_remote *remote, const fo_args *args, fo_error *error) {
    *remote = (fo_remote){0};
    if (!fo_read_operator_token(args, &remote->token, error)) {
        return false;
    }
    remote->socket =
        fo_socket_connect(fo_flag_text(args, "host"), (unsigned)fo_flag_whole(args, "port"),
                          fo_flag_nanoseconds(args, "timeout"), error);
    if (!remote->socket) {
        return false;
    }
    remote->address = fo_peer_address(fo_socket_stream(remote->socket));
    if (!remote->token.text[0] && !find_local_token(remote, error)) {
        return false;
    }
    json_t *hello = json_pack("{s:s, s:i, s:s, s:s}", "type", "hello", "protocol", FO_PROTOCOL,
                              "role", "operator", "token", remote->token.text);
    json_t *welcome = exchange(remote, hello, error);
    json_decref(welcome);
    return welcome != NULL;
}

void fo_remote_close(fo_remote *remote) {
    fo_socket_close(remote->socket);
    fo_buffer_free(&remote->message);
}

json_t *fo_remote_ask(fo_remote *remote, json_t *request, fo_error *error) {
    (void)json_object_set_new(request, "type", json_string("request"));
    json_t *reply = exchange(remote, request, error);
    json_t *result = json_incref(json_object_get(reply, "result"));
    if (reply && !result) {
        fo_fail(error, FO_IO, "the server's answer holds no result");
    }
    json_decref(reply);
    return result;
}

void fo_remote_print_result(const fo_remote *remote) {
    const char *start = strstr(remote->message.bytes, RESULT_KEY);
    if (start) {
        start += strlen(RESULT_KEY);
        (void)fwrite(start, 1, strlen(start) - 1, stdout);
        (void)fputc('\n', stdout);
    }
}
