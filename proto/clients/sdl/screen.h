// A native renderer for any foliot game. All that it knows of a game comes from the welcome.
#pragma once

#include "foliot_client.h"

#include <SDL.h>
#include <stdio.h>

enum { NAME_SIZE = 256 };

// A point in the plane that is drawn: x and y, or x and z for a 3D game seen from above.
typedef struct point {
    double x, y;
} point;

typedef struct screen {
    SDL_Renderer *renderer;
    fo_datum game;
    size_t down;        // The world's axis that runs down the screen.
    double scale;       // Pixels to a unit.
    point hero, camera; // In the world.
    point middle;       // Of the window.
} screen;

// A value two keys down, such as a kind's color.
static inline fo_datum get_in(fo_datum map, const char *outer, const char *inner) {
    return fo_datum_get(fo_datum_get(map, outer), inner);
}

// Text from the server stays text: a terminal would obey its control characters.
void print_line(FILE *file, const char *text);

void learn_game(screen *view, fo_datum game);
SDL_FPoint project(const screen *view, point at); // From the world to the window.
void draw_world(screen *view, const fo_client_world *world);

void hold_inputs(const screen *view, fo_client *client);
// Sends the signals that a key or button stands for. `code` is a browser's name for it.
void press(const screen *view, fo_client *client, const char *code);
const char *code_of_key(SDL_Scancode key, char code[16]);
const char *code_of_button(int button, char code[16]);
void print_controls(const screen *view);
