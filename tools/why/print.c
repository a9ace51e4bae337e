#include "tools/why/print.h"

#include "tools/cli/output.h"
#include "tools/cli/quantity.h"

#include <inttypes.h>
#include <string.h>

// Reading the answer -----------------------------------------------------------------------------

// For printf's "%.*s".
#define TEXT(value) (int)text_of(value).size, text_of(value).ptr

static msgpack_object_str text_of(const msgpack_object *value) {
    return value && value->type == MSGPACK_OBJECT_STR ? value->via.str
                                                      : (msgpack_object_str){0, ""};
}

// -1 if it is absent or null.
static int64_t number_at(const msgpack_object *map, const char *key) {
    int64_t number = -1;
    return fo_as_integer(fo_map_get(map, key), 0, FO_INTEGER_MAX, &number) ? number : -1;
}

static bool is_set(const msgpack_object *map, const char *key) {
    bool truth = false;
    return fo_as_bool(fo_map_get(map, key), &truth) && truth;
}

static msgpack_object_array list_at(const msgpack_object *map, const char *key) {
    const msgpack_object *list = fo_map_get(map, key);
    return list ? list->via.array : (msgpack_object_array){0};
}

static void print_json(const msgpack_object *value) {
    fo_buffer text = {0};
    fo_writer writer = fo_json_writer(&text);
    fo_write_object(&writer, value);
    fo_print(stdout, "%s", fo_text_to_print(&text));
    fo_buffer_free(&text);
}

static void print_tick(const msgpack_object *answer, int64_t tick, fo_style style) {
    fo_paint(stdout, style, "tick %" PRId64 " (%s)", tick,
             fo_time_label(tick, (unsigned)number_at(answer, "tick_rate")).text);
}

// Steps ------------------------------------------------------------------------------------------

static void end_with_place(const msgpack_object *step) {
    if (number_at(step, "line") > 0 && !fo_is_text(fo_map_get(step, "type"), "signal")) {
        fo_paint(stdout, FO_DIM, "  (%.*s:%" PRId64 ")", TEXT(fo_map_get(step, "file")),
                 number_at(step, "line"));
    }
    fo_print(stdout, "\n");
}

static void print_values(const msgpack_object *step, int indent) {
    msgpack_object_array values = list_at(step, "values");
    // The last value of a condition is the whole of it, which has just been answered.
    if (values.size > 1 &&
        fo_map_get(&values.ptr[values.size - 1], "value")->type == MSGPACK_OBJECT_BOOLEAN) {
        values.size--;
    }
    for (size_t i = 0; i < values.size; i++) {
        fo_print(stdout, "%*s%.*s = %.*s\n", indent, "",
                 TEXT(fo_map_get(&values.ptr[i], "expression")),
                 TEXT(fo_map_get(&values.ptr[i], "text")));
    }
}

static void print_step(const msgpack_object *step, int indent) {
    const msgpack_object *machine = fo_map_get(step, "machine");
    fo_print(stdout, "%*s", indent, "");
    if (machine && !fo_is_text(fo_map_get(step, "type"), "effect")) {
        fo_paint(stdout, FO_CYAN, "%.*s: ", TEXT(machine));
    }
    fo_style style = !fo_map_get(step, "held") ? FO_PLAIN
                     : is_set(step, "held")    ? FO_GREEN
                                               : FO_RED;
    fo_paint(stdout, style, "%.*s", TEXT(fo_map_get(step, "text")));
    end_with_place(step);
    print_values(step, indent + 4);
    msgpack_object_array because = list_at(step, "because");
    for (size_t i = 0; i < because.size; i++) {
        print_step(&because.ptr[i], indent + 4);
    }
}

static void print_machine(const msgpack_object *answer, const msgpack_object_kv *machine) {
    const msgpack_object *about = &machine->val;
    int64_t ticks = number_at(about, "ticks");
    fo_paint(stdout, FO_CYAN, "  %.*s: ", TEXT(&machine->key));
    fo_print(stdout, "%s %.*s", is_set(about, "halted") ? "stopped for good in" : "is in",
             TEXT(fo_map_get(about, "state")));
    if (ticks >= 0) {
        fo_print(stdout, ", for %" PRId64 " tick%s (%s)", ticks, fo_plural((uint64_t)ticks),
                 fo_time_label(ticks, (unsigned)number_at(answer, "tick_rate")).text);
    }
    end_with_place(about);
    msgpack_object_array waits = list_at(about, "waits");
    for (size_t i = 0; i < waits.size; i++) {
        print_step(&waits.ptr[i], 6);
    }
}

static void print_steps(const msgpack_object *answer) {
    msgpack_object_map machines = fo_map_get(answer, "machines")->via.map;
    for (size_t i = 0; i < machines.size; i++) {
        print_machine(answer, &machines.ptr[i]);
    }
    msgpack_object_array steps = list_at(answer, "steps");
    for (size_t i = 0; i < steps.size; i++) {
        print_step(&steps.ptr[i], 2);
    }
    if (steps.size == 0) {
        fo_print(stdout, "  It reads no signal, tries no transition and sets nothing.\n");
    }
    if (fo_map_get(answer, "stop")) {
        fo_print(stdout, "Then the world stops: %.*s\n", TEXT(fo_map_get(answer, "stop")));
    }
}

// A field ----------------------------------------------------------------------------------------

static void print_change(const msgpack_object *change) {
    const msgpack_object *phase = fo_map_get(change, "phase");
    if (fo_is_text(phase, "cut")) {
        fo_paint(stdout, FO_BOLD, "a load or reload: ");
    } else {
        fo_paint(stdout, FO_BOLD, "%.*s: ", TEXT(phase));
    }
    if (is_set(change, "appears") || is_set(change, "goes")) {
        fo_print(stdout, "it %s, as ", is_set(change, "goes") ? "goes" : "appears");
    } else {
        print_json(fo_map_get(change, "from"));
        fo_print(stdout, " -> ");
    }
    print_json(fo_map_get(change, is_set(change, "goes") ? "from" : "to"));
    fo_print(stdout, "\n");
    msgpack_object_array causes = list_at(change, "causes");
    for (size_t i = 0; i < causes.size; i++) {
        print_step(&causes.ptr[i], 2);
    }
}

static void print_field(const msgpack_object *answer) {
    const msgpack_object *origin = fo_map_get(answer, "searched_to");
    int64_t changed = number_at(answer, "last_change");
    fo_print(stdout, "%.*s is ", TEXT(fo_map_get(answer, "field")));
    print_json(fo_map_get(answer, "value"));
    if (changed < 0) {
        fo_print(stdout, ", as it has been since the %.*s at ", TEXT(fo_map_get(origin, "type")));
    } else {
        fo_print(stdout, ". It last changed at ");
    }
    print_tick(answer, changed < 0 ? number_at(origin, "tick") : changed, FO_PLAIN);
    fo_print(stdout, "%s\n", changed < 0 ? "." : ":");
    msgpack_object_array changes = list_at(answer, "changes");
    for (size_t i = 0; i < changes.size; i++) {
        print_change(&changes.ptr[i]);
    }
}

void fo_print_why(const msgpack_object *answer) {
    if (number_at(answer, "entity") > 0) {
        fo_paint(stdout, FO_BOLD, "#%" PRId64 " %.*s at ", number_at(answer, "entity"),
                 TEXT(fo_map_get(answer, "kind")));
    } else {
        fo_paint(stdout, FO_BOLD, "the world at ");
    }
    print_tick(answer, number_at(answer, "tick"), FO_BOLD);
    fo_print(stdout, "\n");
    if (fo_map_get(answer, "field")) {
        print_field(answer);
        return;
    }
    if (number_at(answer, "last_taken") >= 0) {
        fo_print(stdout, "It last took that transition at ");
        print_tick(answer, number_at(answer, "last_taken"), FO_PLAIN);
        fo_print(stdout, ":\n");
    } else if (fo_map_get(answer, "last_taken")) {
        fo_print(stdout, "It has not taken that transition. On this tick:\n");
    }
    print_steps(answer);
}
