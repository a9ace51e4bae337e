// Lends the foliot command a C function: foliot serve plugin.yaml --plugin ./eight.so
#include <foliot.h>
#include <foliot/plugin.h>

// A point on a figure of eight. foliot's own arithmetic gives the same bits on every machine.
static fo_value eight(void *context, const fo_value *arguments) {
    (void)context;
    fo_number turn = arguments[0].cell, size = arguments[1].cell;
    fo_value point = {FO_VEC};
    point.vec.x = fo_multiply(size, fo_sin(turn));
    point.vec.y = fo_multiply(point.vec.x, fo_cos(turn));
    return point;
}

const fo_plugin *foliot_plugin(void) {
    static const fo_host_function functions[] = {{"eight", 1, eight}};
    static const fo_plugin plugin = {FO_PLUGIN_VERSION, functions, 1};
    return &plugin;
}
