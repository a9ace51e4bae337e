#include "tools/hosting/tokens.h"

#include "sim/base/text.h"
#include "tools/cli/files.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MIN_TOKEN = 8, MAX_TOKEN_FILE = 4096 };

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

// Editors and `echo` add things around a token that nobody means to be part of it.
static bool take_token(const char *text, size_t size, const char *source, fo_word *token,
                       fo_error *error) {
    const char *end = text + size;
    text += strncmp(text, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
    text += strspn(text, " \t\r\n");
    while (end > text && isspace((unsigned char)end[-1])) {
        end--;
    }
    size = (size_t)(end - text);
    if (size < MIN_TOKEN || size > FO_MAX_WORD || strcspn(text, "\r\n") < size ||
        fo_utf8_prefix(text, size) < size) {
        return fo_fail(error, FO_BAD_INPUT, "%s must hold one line of UTF-8, of %d to %d bytes",
                       source, MIN_TOKEN, FO_MAX_WORD);
    }
    *token = (fo_word){0};
    memcpy(token->text, text, size);
    return true;
}

bool fo_read_token_file(const char *path, fo_word *token, fo_error *error) {
    fo_buffer file = {0};
    bool is_read = fo_read_file(path, MAX_TOKEN_FILE, &file, error) &&
                   take_token(file.bytes, file.size, path, token, error);
    fo_buffer_free(&file);
    return is_read;
}

bool fo_find_token(const fo_args *args, const char *flag, const char *variable, fo_word *token,
                   fo_error *error) {
    const char *path = fo_flag_text(args, flag), *text = getenv(variable);
    *token = (fo_word){0};
    if (path) {
        return fo_read_token_file(path, token, error);
    }
    return !text || take_token(text, strlen(text), variable, token, error);
}

bool fo_read_operator_token(const fo_args *args, fo_word *token, fo_error *error) {
    return fo_find_token(args, "operator-token-file", "FOLIOT_OPERATOR_TOKEN", token, error);
}

bool fo_token_path(unsigned port, const char *ending, fo_file_path *path, fo_error *error) {
    const char *runtime = getenv("XDG_RUNTIME_DIR"), *temporary = getenv("TMPDIR");
    fo_file_path folder =
        runtime && runtime[0]
            ? fo_path_format("%s/foliot", runtime)
            : fo_path_format("%s/foliot-%u", temporary && temporary[0] ? temporary : "/tmp",
                             (unsigned)geteuid());
    *path = fo_path_format("%s/%u%s", folder.text, port, ending);
    return fo_disk_make_folder(folder.text, true, error);
}

fo_file_path fo_page_address(const fo_address *address, const char *room, const char *token) {
    char escaped[3 * FO_MAX_WORD + 1] = "";
    for (size_t size = 0; token && *token; token++) {
        unsigned char byte = (unsigned char)*token;
        size += (size_t)(isalnum(byte) ? snprintf(escaped + size, 2, "%c", byte)
                                       : snprintf(escaped + size, 4, "%%%02X", byte));
    }
    fo_file_path local = fo_path_format("127.0.0.1:%u", address->port);
    return fo_path_format("http://%s/%s%s%s%s", address->is_any ? local.text : address->text,
                          room ? "?room=" : "", room ? room : "", escaped[0] ? "#token=" : "",
                          escaped);
}
