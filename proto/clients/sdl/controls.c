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

static const char *const walking_keys[] = {"KeyW",    "KeyA",      "KeyS",      "KeyD",
                                           "ArrowUp", "ArrowLeft", "ArrowDown", "ArrowRight"};

typedef struct input {
    char name[NAME_SIZE];
    fo_datum type, look;
    bool is_button;
    double power;
    const char *spare_key;
    size_t index, spares_used;
} input;

// for (input each = {0}; next_input(view, &each);)
static bool next_input(const screen *view, input *each) {
    fo_datum inputs = fo_datum_get(view->game, "inputs"), about = fo_datum_at(inputs, each->index);
    fo_datum_text(fo_datum_key(inputs, each->index++), each->name, sizeof each->name);
    each->type = fo_datum_get(about, "type");
    each->look = fo_datum_get(about, "look");
    each->power = fo_datum_number(fo_datum_get(each->look, "power"),
                                  fo_datum_number(fo_datum_get(about, "max"), 1));
    each->is_button = fo_datum_is(each->type, "signal") || fo_datum_is(each->type, "bool");
    bool needs_key = each->is_button && !fo_datum_count(fo_datum_get(each->look, "keys")) &&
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

const char *code_of_button(int button, char code[16]) {
    (void)snprintf(code, 16, "Mouse%d", (Uint8)(button - SDL_BUTTON_LEFT));
    return code;
}

// Names the input's nth key. A vec's keys come in fours and a number's in pairs.
static bool find_key(const input *each, size_t n, char code[NAME_SIZE]) {
    fo_datum keys = fo_datum_get(each->look, "keys");
    if (fo_datum_count(keys)) {
        fo_datum_text(fo_datum_at(keys, n), code, NAME_SIZE);
        return n < fo_datum_count(keys);
    }
    size_t place = fo_datum_is(each->type, "number") ? 2 * n + 1 : n; // Only left and right.
    const char *usual = each->is_button                       ? (n ? NULL : each->spare_key)
                        : place < SDL_arraysize(walking_keys) ? walking_keys[place]
                                                              : NULL;
    SDL_strlcpy(code, usual ? usual : "", NAME_SIZE);
    return usual;
}

static bool is_bound(const input *each, const char *wanted) {
    char code[NAME_SIZE];
    bool is_found = false;
    for (size_t n = 0; find_key(each, n, code); n++) {
        is_found |= SDL_strcmp(code, wanted) == 0;
    }
    return is_found;
}

static bool is_down(const char *wanted) {
    int count;
    char code[16];
    const Uint8 *keys = SDL_GetKeyboardState(&count);
    Uint32 buttons = SDL_GetMouseState(NULL, NULL);
    bool is_found = false;
    for (int button = SDL_BUTTON_LEFT; button <= SDL_BUTTON_RIGHT; button++) {
        is_found |=
            (buttons & SDL_BUTTON(button)) && SDL_strcmp(wanted, code_of_button(button, code)) == 0;
    }
    for (int key = 0; key < count; key++) {
        is_found |= keys[key] && SDL_strcmp(wanted, code_of_key((SDL_Scancode)key, code)) == 0;
    }
    return is_found;
}

// Whether the key at this place of any group of the input's keys is down.
static bool is_held(const input *each, size_t place, size_t group) {
    char code[NAME_SIZE];
    bool is_found = false;
    for (size_t n = place; find_key(each, n, code); n += group) {
        is_found |= is_down(code);
    }
    return is_found;
}

static bool aims(const input *each) {
    return fo_datum_number(fo_datum_get(each->look, "aim"), 0) != 0;
}

// The way to the pointer from the player; or else the way that the keys point.
static void find_vector(const screen *view, const input *each, double vector[3]) {
    int x, y;
    SDL_GetMouseState(&x, &y);
    SDL_FPoint hero = project(view, view->hero);
    point way = aims(each) ? (point){x - (double)hero.x, y - (double)hero.y}
                           : (point){is_held(each, 3, 4) - is_held(each, 1, 4),
                                     is_held(each, 2, 4) - is_held(each, 0, 4)};
    double length = SDL_sqrt(way.x * way.x + way.y * way.y);
    double scale = length > 0 ? each->power / length : 0;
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
            fo_client_set_number(client, each.name,
                                 (is_held(&each, 1, 2) - is_held(&each, 0, 2)) * each.power);
        } else if (fo_datum_is(each.type, "bool")) {
            fo_client_set_bool(client, each.name, is_held(&each, 0, 1));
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
        char code[NAME_SIZE], line[4 * NAME_SIZE];
        bool follows_pointer = !each.is_button && aims(&each);
        (void)snprintf(line, sizeof line, "%-12s%s", each.name,
                       follows_pointer ? " the pointer" : "");
        for (size_t n = 0; !follows_pointer && find_key(&each, n, code); n++) {
            SDL_strlcat(line, " ", sizeof line);
            SDL_strlcat(line, code, sizeof line);
        }
        print_line(stdout, line);
    }
}
