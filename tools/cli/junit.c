#include "tools/cli/junit.h"

#include "sim/base/text.h"
#include "tools/cli/files.h"
#include "tools/cli/output.h"

#include <inttypes.h>
#include <string.h>

void fo_print_verdict(fo_verdict verdict) {
    static const char *const words[] = {
        [FO_PASSED] = "ok", [FO_FAILED] = "FAIL", [FO_BROKEN] = "ERROR"};
    fo_paint(stdout, verdict == FO_PASSED ? FO_GREEN : FO_RED, "%-5s", words[verdict]);
}

// XML cannot hold most control characters, U+FFFE or U+FFFF, even as references.
static bool is_forbidden(const char *at) {
    return ((unsigned char)*at < ' ' && *at != '\n' && *at != '\t') ||
           strncmp(at, "\xef\xbf\xbe", 3) == 0 || strncmp(at, "\xef\xbf\xbf", 3) == 0;
}

static void add_escaped(fo_buffer *out, const char *text, size_t size) {
    static const char special[] = "<>&\"";
    static const char *const escapes[] = {"&lt;", "&gt;", "&amp;", "&quot;"};
    for (size_t at = 0, valid = 0; at < size; at++) {
        if (at >= valid) {
            valid = at + fo_utf8_prefix(text + at, size - at);
        }
        const char *found = strchr(special, text[at]);
        if (at == valid || is_forbidden(text + at)) {
            fo_buffer_format(out, "\\x%02x", (unsigned char)text[at]);
            valid = at;
        } else if (found) {
            fo_buffer_text(out, escapes[found - special]);
        } else {
            fo_buffer_add(out, text + at, 1);
        }
    }
}

static void add_attribute(fo_buffer *out, const char *name, const char *text) {
    fo_buffer_format(out, " %s=\"", name);
    add_escaped(out, text, strcspn(text, "\n"));
    fo_buffer_text(out, "\"");
}

static void add_time(fo_buffer *out, uint64_t milliseconds) {
    fo_buffer_format(out, " time=\"%" PRIu64 ".%03" PRIu64 "\"", milliseconds / 1000,
                     milliseconds % 1000);
}

void fo_junit_add(fo_junit *report, fo_junit_case result) {
    static const char *const elements[] = {
        [FO_PASSED] = "system-out", [FO_FAILED] = "failure", [FO_BROKEN] = "error"};
    fo_buffer *out = &report->cases;
    report->counts[result.verdict]++;
    report->milliseconds += result.milliseconds;
    fo_buffer_text(out, "    <testcase");
    add_attribute(out, "classname", result.group);
    add_attribute(out, "name", result.name);
    add_time(out, result.milliseconds);
    const char *message = result.message ? result.message : "";
    if (result.verdict == FO_PASSED && !*message) {
        fo_buffer_text(out, "/>\n");
        return;
    }
    fo_buffer_format(out, ">\n      <%s", elements[result.verdict]);
    if (result.verdict != FO_PASSED) {
        add_attribute(out, "message", message);
    }
    fo_buffer_text(out, ">");
    add_escaped(out, message, strlen(message));
    fo_buffer_format(out, "</%s>\n    </testcase>\n", elements[result.verdict]);
}

bool fo_junit_write(const fo_junit *report, const char *suite, const char *path, fo_error *error) {
    const size_t *counts = report->counts;
    fo_buffer out = {.failed = report->cases.failed};
    fo_buffer_text(&out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite");
    add_attribute(&out, "name", suite);
    fo_buffer_format(&out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"",
                     counts[FO_PASSED] + counts[FO_FAILED] + counts[FO_BROKEN], counts[FO_FAILED],
                     counts[FO_BROKEN]);
    add_time(&out, report->milliseconds);
    fo_buffer_format(&out, ">\n%s  </testsuite>\n</testsuites>\n",
                     report->cases.bytes ? report->cases.bytes : "");
    bool ok = fo_write_buffer(path, &out, error);
    fo_buffer_free(&out);
    return ok;
}

void fo_junit_free(fo_junit *report) {
    fo_buffer_free(&report->cases);
}
