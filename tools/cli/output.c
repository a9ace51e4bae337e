#include "tools/cli/output.h"

#include "sim/base/text.h"
#include "tools/cli/command.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool fo_is_terminal(FILE *out) {
    const char *terminal = getenv("TERM");
    return isatty(fileno(out)) && !(terminal && strcmp(terminal, "dumb") == 0);
}

static bool has_colour(FILE *out) {
    const char *refusal = getenv("NO_COLOR");
    return !(refusal && *refusal) && fo_is_terminal(out);
}

static bool is_control(const unsigned char *at) {
    return fo_control_size((const char *)at) && at[0] != '\n' && at[0] != '\t';
}

static void write_safely(FILE *out, const char *text, size_t size) {
    const unsigned char *bytes = (const unsigned char *)text;
    for (size_t at = 0; at < size;) {
        size_t valid = at + fo_utf8_prefix(text + at, size - at), end = at;
        while (end < valid && !is_control(bytes + end)) {
            end++;
        }
        (void)fwrite(text + at, 1, end - at, out);
        if (end < size) {
            (void)fprintf(out, "\\x%02x", bytes[end]);
        }
        at = end + 1;
    }
}

static atomic_bool has_lost_text;

const char *fo_text_to_print(const fo_buffer *text) {
    has_lost_text = has_lost_text || text->failed;
    return text->failed || !text->bytes ? "" : text->bytes;
}

FO_PRINTF(2, 0) static void print_values(FILE *out, const char *format, va_list values) {
    char small[1024];
    va_list again;
    va_copy(again, values);
    int size = vsnprintf(small, sizeof small, format, values);
    char *large = size >= (int)sizeof small ? malloc((size_t)size + 1) : NULL;
    if (large) {
        (void)vsnprintf(large, (size_t)size + 1, format, again);
        write_safely(out, large, (size_t)size);
    } else if (size > 0) {
        write_safely(out, small, strlen(small));
        has_lost_text = has_lost_text || size >= (int)sizeof small;
    }
    va_end(again);
    free(large);
}

void fo_print(FILE *out, const char *format, ...) {
    va_list values;
    va_start(values, format);
    print_values(out, format, values);
    va_end(values);
}

void fo_paint(FILE *out, fo_style style, const char *format, ...) {
    static const int codes[] = {[FO_BOLD] = 1,   [FO_DIM] = 2,     [FO_RED] = 31,
                                [FO_GREEN] = 32, [FO_YELLOW] = 33, [FO_CYAN] = 36};
    bool is_styled = style != FO_PLAIN && has_colour(out);
    if (is_styled) {
        (void)fprintf(out, "\033[%dm", codes[style]);
    }
    va_list values;
    va_start(values, format);
    print_values(out, format, values);
    va_end(values);
    if (is_styled) {
        (void)fputs("\033[0m", out);
    }
}

bool fo_print_line(fo_buffer *line, fo_error *error) {
    fo_buffer_text(line, "\n");
    bool ok = !line->failed || fo_fail_memory(error);
    if (ok) {
        (void)fwrite(line->bytes, 1, line->size, stdout);
    }
    fo_buffer_clear(line);
    return ok;
}

int fo_exit_status(fo_status code) {
    if (code == FO_LIMIT || code == FO_INVARIANT || code == FO_DIVERGED) {
        return FO_EXIT_FINDING;
    }
    return code == FO_OK ? FO_EXIT_FINE : FO_EXIT_BAD;
}

const char *fo_advice_on(const fo_error *error) {
    return error->code == FO_NO_FUNCTION ? "; lend it with --plugin FILE" : "";
}

int fo_complain(const char *file, const fo_error *error) {
    (void)fflush(stdout); // So that one log of both streams keeps their order.
    file = error->file[0] ? error->file : file;
    flockfile(stderr);
    fo_paint(stderr, FO_BOLD, "%s:", file ? file : "foliot");
    if (error->line) {
        fo_paint(stderr, FO_BOLD, "%" PRIu32 ":", error->line);
    }
    if (error->line && error->column) {
        fo_paint(stderr, FO_BOLD, "%" PRIu32 ":", error->column);
    }
    if (error->code == FO_OK) {
        fo_paint(stderr, FO_YELLOW, " warning:");
    }
    fo_print(stderr, " %s%s\n", error->message, fo_advice_on(error));
    funlockfile(stderr);
    return fo_exit_status(error->code);
}

static void hear(void *context, const fo_error *problem) {
    fo_complain(context, problem);
}

fo_listener fo_complainer(void) {
    return (fo_listener){.hear = hear};
}

bool fo_output_failed(void) {
    return ferror(stdout);
}

void fo_start_output(void) {
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    (void)setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    // Were stdout closed, the first file opened would get its descriptor, and our results. The
    // stand-in is read-only, so that writing to it is still an error.
    int spare;
    do {
        spare = open("/dev/null", O_RDONLY);
    } while (spare >= 0 && spare <= STDERR_FILENO);
    if (spare >= 0) {
        close(spare);
    }
}

int fo_finish_output(int status) {
    if (has_lost_text) {
        fo_print(stderr, "foliot: out of memory, so some output is missing\n");
        status = FO_EXIT_BAD;
    }
    const char *reason = fflush(stdout) == 0 ? "a write failed" : strerror(errno);
    if (!ferror(stdout)) {
        return status;
    }
    struct pollfd reader = {.fd = STDOUT_FILENO};
    if (poll(&reader, 1, 0) == 1 && (reader.revents & (POLLERR | POLLHUP))) {
        return status;
    }
    fo_print(stderr, "foliot: cannot write to standard output: %s\n", reason);
    return FO_EXIT_BAD;
}
