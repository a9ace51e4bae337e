// Keys and the pointer, bound to inputs as each input's `look` says.
#include "screen.h"

static const struct {
    SDL_Scancode key;
    const char *code;
} named_keys[] = {
    {SDL_SCANCODE_SPACE, "Space"},        {SDL_SCANCODE_RETURN, "Enter"},
    {SDL_SCANCODE_UP, "ArrowUp"},         {SDL_SCANCODE_DOWN, "ArrowDown"},
    {SDL_SCANCODE_LEFT, "ArrowLeft"},     {SDL_SCANCODE_RIGHT, "ArrowRight"},
    {SDL_SCANCODE_LSHIFT, "ShiftLeft"},   {SDL_SCANCODE_RSHIFT, "ShiftRight"},
    {SDL_SCANCODE_LCTRL, "ControlLeft"},  {SDL_SCANCODE_TAB, "Tab"},
    {SDL_SCANCODE_RCTRL, "ControlRight"},
};

// For the bools and signals that name no keys, in the order of their names.
static const char *const spare_keys[] = {"Space", "KeyJ", "KeyK", "KeyL", "KeyU", "KeyI", "KeyO"};

typedef struct input {
    char name[NAME_SIZE];
    fo_datum type, look;
    const char *spare_key;
    size_t index, spares_used;
} input;

// for (input each = {0}; next_input(view, &each);)
static bool next_input(const screen *view, input *each) {
    fo_datum inputs = fo_datum_get(view->game, "inputs"), about = fo_datum_at(inputs, each->index);
    fo_datum_text(fo_datum_key(inputs, each->index++), each->name, sizeof each->name);
    each->type = fo_datum_get(about, "type");
    each->look = fo_datum_get(about, "look");
    bool needs_key = (fo_datum_is(each->type, "signal") || fo_datum_is(each->type, "bool")) &&
                     !fo_datum_count(fo_datum_get(each->look, "keys")) &&
                     each->spares_used < SDL_arraysize(spare_keys);
    each->spare_key = needs_key ? spare_keys[each->spares_used++] : NULL;
    return about.at;
}

const char *code_of_key(SDL_Scancode key, char code[16]) {
    for (size_t i = 0; i < SDL_arraysize(named_keys); i++) {
        if (named_keys[i].key == key) {
            return named_keys[i].code;
        }
    }
    bool is_digit = key >= SDL_SCANCODE_1 && key <= SDL_SCANCODE_0;
    (void)snprintf(code, 16, "%s%.8s", is_digit ? "Digit" : "Key", SDL_GetScancodeName(key));
    return code;
}

static bool is_bound(const input *each, const char *code) {
    fo_datum keys = fo_datum_get(each->look, "keys");
    bool is_found = each->spare_key && SDL_strcmp(each->spare_key, code) == 0;
    for (size_t i = 0; i < fo_datum_count(keys); i++) {
        is_found |= fo_datum_is(fo_datum_at(keys, i), code);
    }
    return is_found;
}

static bool is_held(const input *each) {
    int count;
    char code[16];
    const Uint8 *is_down = SDL_GetKeyboardState(&count);
    Uint32 buttons = SDL_GetMouseState(NULL, NULL);
    bool is_found = ((buttons & SDL_BUTTON_LMASK) && is_bound(each, "Mouse0")) ||
                    ((buttons & SDL_BUTTON_RMASK) && is_bound(each, "Mouse2"));
    for (int key = 0; key < count; key++) {
        is_found |= is_down[key] && is_bound(each, code_of_key((SDL_Scancode)key, code));
    }
    return is_found;
}

static point walk(void) {
    const Uint8 *is_down = SDL_GetKeyboardState(NULL);
    return (point){(is_down[SDL_SCANCODE_D] || is_down[SDL_SCANCODE_RIGHT]) -
                       (is_down[SDL_SCANCODE_A] || is_down[SDL_SCANCODE_LEFT]),
                   (is_down[SDL_SCANCODE_S] || is_down[SDL_SCANCODE_DOWN]) -
                       (is_down[SDL_SCANCODE_W] || is_down[SDL_SCANCODE_UP])};
}

static bool aims(const input *each) {
    return fo_datum_number(fo_datum_get(each->look, "aim"), 0) != 0;
}

// The way to the pointer from the player; or else the way it walks.
static void find_vector(const screen *view, const input *each, double vector[3]) {
    int x, y;
    SDL_GetMouseState(&x, &y);
    SDL_FPoint hero = project(view, view->hero);
    point way = aims(each) ? (point){x - (double)hero.x, y - (double)hero.y} : walk();
    double length = SDL_sqrt(way.x * way.x + way.y * way.y);
    double scale = length > 0 ? fo_datum_number(fo_datum_get(each->look, "power"), 1) / length : 0;
    vector[0] = way.x * scale;
    vector[view->down] = way.y * scale;
}

void hold_inputs(const screen *view, fo_client *client) {
    for (input each = {0}; fo_client_newest(client)->you && next_input(view, &each);) {
        if (fo_datum_is(each.type, "vec")) {
            double vector[3] = {0};
            find_vector(view, &each, vector);
            fo_client_set_vec(client, each.name, vector);
        } else if (fo_datum_is(each.type, "number")) {
            fo_client_set_number(client, each.name, walk().x);
        } else if (fo_datum_is(each.type, "bool")) {
            fo_client_set_bool(client, each.name, is_held(&each));
        }
    }
}

void press(const screen *view, fo_client *client, const char *code) {
    for (input each = {0}; next_input(view, &each);) {
        if (fo_datum_is(each.type, "signal") && is_bound(&each, code)) {
            double vector[3] = {0};
            find_vector(view, &each, vector);
            fo_client_signal(client, each.name, 0, aims(&each) ? vector : NULL);
        }
    }
}

void print_controls(const screen *view) {
    for (input each = {0}; next_input(view, &each);) {
        char key[NAME_SIZE], line[3 * NAME_SIZE];
        fo_datum_text(fo_datum_at(fo_datum_get(each.look, "keys"), 0), key, sizeof key);
        bool walks = fo_datum_is(each.type, "vec") || fo_datum_is(each.type, "number");
        const char *how = walks ? (aims(&each) ? "the pointer" : "WASD or arrows")
                                : (each.spare_key ? each.spare_key : key);
        (void)snprintf(line, sizeof line, "%-12s %s", each.name, how);
        print_line(stdout, line);
    }
}
