#include "tools/hosting/remote.h"

#include "server/net/net.h"
#include "sim/base/list.h"

#include <limits.h>
#include <string.h>

#define RESULT_KEY "\"result\":" // The last key of a reply.

static bool lose(fo_error *error) {
    return fo_fail(error, FO_IO, "the server closed the connection");
}

static bool await(const fo_remote *remote, bool to_send, fo_error *error) {
    return fo_socket_wait(remote->socket, to_send, remote->patience_ms) ||
           fo_fail(error, FO_IO, "the server did not answer in time; see --timeout");
}

static bool send_all(const fo_remote *remote, void *bytes, size_t size, fo_error *error) {
    for (size_t done = 0; done < size;) {
        if (!await(remote, true, error)) {
            return false;
        }
        struct iovec rest = {(char *)bytes + done, size - done};
        ptrdiff_t sent = fo_socket_send(remote->socket, &rest, 1);
        if (sent == FO_SOCKET_CLOSED) {
            return lose(error);
        }
        done += (size_t)sent;
    }
    return true;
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
                   send_all(remote, length, sizeof length, error) &&
                   send_all(remote, text, size, error);
    free(text);
    return is_sent;
}

static bool receive_all(fo_remote *remote, size_t size, fo_error *error) {
    fo_buffer_clear(&remote->message);
    while (remote->message.size < size) {
        char block[64 * 1024];
        if (!await(remote, false, error)) {
            return false;
        }
        ptrdiff_t received = fo_socket_receive(remote->socket, block,
                                               FO_MIN(sizeof block, size - remote->message.size));
        if (received == FO_SOCKET_CLOSED) {
            return lose(error);
        }
        fo_buffer_add(&remote->message, block, (size_t)received);
        if (remote->message.failed) {
            return fo_fail_memory(error);
        }
    }
    return true;
}

static json_t *exchange(fo_remote *remote, json_t *message, fo_error *error) {
    if (!send_message(remote, message, error) || !receive_all(remote, 4, error)) {
        return NULL;
    }
    const uint8_t *length = (const uint8_t *)remote->message.bytes;
    size_t size =
        (size_t)length[0] << 24 | (size_t)length[1] << 16 | (size_t)length[2] << 8 | length[3];
    if (!receive_all(remote, size, error)) {
        return NULL;
    }
    // A seed may be too large for one of Jansson's integers.
    json_t *answer = json_loadb(remote->message.bytes, size, JSON_DECODE_INT_AS_REAL, NULL);
    const char *refusal = json_string_value(json_object_get(answer, "message"));
    if (answer && !refusal) {
        return answer;
    }
    fo_fail(error, FO_BAD_INPUT, "%s", refusal ? refusal : "the server's answer is not JSON");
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
    *remote = (fo_remote){
        .socket = -1,
        .patience_ms = (int)FO_MIN(fo_flag_milliseconds(args, "timeout"), INT_MAX),
    };
    if (!fo_read_operator_token(args, &remote->token, error)) {
        return false;
    }
    remote->socket =
        fo_socket_connect(fo_flag_text(args, "host"), (unsigned)fo_flag_whole(args, "port"),
                          remote->patience_ms, &remote->address, error);
    if (remote->socket < 0 || (!remote->token.text[0] && !find_local_token(remote, error))) {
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
