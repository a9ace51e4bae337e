#include "proto/wire/request.h"
#include "sim/base/list.h"
#include "sim/base/text.h"

#include <inttypes.h>

enum { MAX_RATE = 1000 };

static bool refuse(fo_error *error, const char *key, const char *wanted) {
    return fo_fail(error, FO_BAD_INPUT, "\"%s\" must be %s", key, wanted);
}

static bool read_encoding(const msgpack_object *value, fo_encoding *encoding) {
    static const char *const names[] = {
        [FO_WIRE_PLAIN] = "plain", [FO_WIRE_JSON] = "json", [FO_WIRE_PACKED] = "packed"};
    for (size_t i = 0; i < FO_COUNT(names); i++) {
        if (fo_is_text(value, names[i])) {
            *encoding = (fo_encoding)i;
            return true;
        }
    }
    return !value;
}

static bool read_protocol(const msgpack_object *value, fo_hello *hello, fo_error *error) {
    if (!fo_as_integer(value, INT64_MIN, INT64_MAX, &hello->protocol)) {
        return refuse(error, "protocol", "given, as 1");
    }
    return hello->protocol == FO_PROTOCOL ||
           fo_fail(error, FO_BAD_INPUT, "this server speaks protocol %d, not %" PRId64, FO_PROTOCOL,
                   hello->protocol);
}

static bool read_role(const msgpack_object *value, fo_hello *hello, fo_error *error) {
    hello->is_player = fo_is_text(value, "player");
    hello->is_operator = fo_is_text(value, "operator");
    return hello->is_player || hello->is_operator || fo_is_text(value, "spectator") ||
           refuse(error, "role", "given, as \"player\", \"spectator\" or \"operator\"");
}

static bool read_center(const msgpack_object *value, fo_view *view) {
    view->has_center = value;
    return !value || fo_as_vec(value, 2, &view->center) || fo_as_vec(value, 3, &view->center);
}

static bool read_view(const msgpack_object *value, fo_view *view, fo_error *error) {
    if (!value || fo_is_text(value, "all")) {
        view->scope = value ? FO_SEE_ALL : FO_SEE_DEFAULT;
        return true;
    }
    if (value->type != MSGPACK_OBJECT_MAP) {
        return refuse(error, "view", "\"all\", or a map with a \"zone\" or a \"radius\"");
    }
    const msgpack_object *zone = fo_map_given(value, "zone"),
                         *radius = fo_map_given(value, "radius");
    view->scope = zone ? FO_SEE_ZONE : FO_SEE_DEFAULT;
    if (zone && !fo_as_text(zone, view->zone, sizeof view->zone)) {
        return refuse(error, "view.zone", "the name of a zone");
    }
    if (radius && (!fo_as_number(radius, &view->radius) || view->radius <= 0)) {
        return refuse(error, "view.radius", "a number above 0");
    }
    if (!read_center(fo_map_given(value, "center"), view) || (view->has_center && !radius)) {
        return refuse(error, "view.center", "a list of 2 or 3 numbers, beside a \"radius\"");
    }
    return true;
}

bool fo_read_hello(const fo_request *request, fo_hello *hello, fo_error *error) {
    const msgpack_object *map = &request->unpacked.root;
    *hello = (fo_hello){.protocol = FO_PROTOCOL,
                        .encoding = request->is_json ? FO_WIRE_JSON : FO_WIRE_PLAIN};
    bool knows_encoding = read_encoding(fo_map_given(map, "encoding"), &hello->encoding);
    int64_t rate = 0;
    bool is_read =
        read_protocol(fo_map_given(map, "protocol"), hello, error) &&
        (knows_encoding || refuse(error, "encoding", "\"plain\", \"json\" or \"packed\"")) &&
        read_role(fo_map_given(map, "role"), hello, error) &&
        fo_request_text(request, "name", FO_TEXT_MAX, &hello->name, error) &&
        (!hello->name || !fo_has_control(hello->name) ||
         refuse(error, "name", "text with no control character")) &&
        fo_request_text(request, "room", FO_MAX_WORD, &hello->room, error) &&
        fo_request_text(request, "token", FO_MAX_TOKEN, &hello->token, error) &&
        fo_request_text(request, "resume", FO_MAX_WORD, &hello->resume, error) &&
        fo_request_integer(request, "rate", 1, MAX_RATE, &rate, error) &&
        read_view(fo_map_given(map, "view"), &hello->view, error);
    hello->rate = (unsigned)rate;
    hello->sends_receipts = fo_request_is_true(request, "receipts");
    hello->predicts = hello->is_player && fo_request_is_true(request, "predict");
    return is_read;
}
