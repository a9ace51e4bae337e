// foliot_sdl HOST PORT [NAME]
#include "screen.h"

void print_line(FILE *file, const char *text) {
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        (void)fputc(*at < ' ' || *at > '~' ? '?' : *at, file);
    }
    (void)fputc('\n', file);
    (void)fflush(file);
}

static void show_status(SDL_Window *window, const screen *view, const fo_client *client) {
    char name[NAME_SIZE], title[2 * NAME_SIZE];
    fo_datum_text(fo_datum_get(view->game, "name"), name, sizeof name);
    const char *outcome = fo_client_get(fo_client_newest(client)->own, "outcome").name;
    const char *note = fo_client_state(client) != FO_CLIENT_OPEN ? "connecting" : outcome;
    (void)snprintf(title, sizeof title, "foliot %s%s%s", name, note ? ": " : "", note ? note : "");
    if (SDL_strcmp(title, SDL_GetWindowTitle(window)) != 0) {
        SDL_SetWindowTitle(window, title);
    }
}

static void read_news(screen *view, fo_client *client) {
    for (fo_client_news news; (news = fo_client_poll(client));) {
        if (news == FO_CLIENT_WELCOME) {
            learn_game(view, fo_datum_get(fo_client_welcome(client), "game"));
            print_controls(view);
        } else if (news == FO_CLIENT_REFUSAL ||
                   (news == FO_CLIENT_ENDED &&
                    SDL_strcmp(fo_client_last_error(client)->code, "disconnected") == 0)) {
            print_line(stderr, fo_client_last_error(client)->message);
        }
    }
}

// False once the player wants to stop.
static bool read_controls(const screen *view, fo_client *client) {
    SDL_Event event;
    char code[16];
    while (SDL_PollEvent(&event)) {
        if (event.type == SDL_QUIT ||
            (event.type == SDL_KEYDOWN && event.key.keysym.scancode == SDL_SCANCODE_ESCAPE)) {
            return false;
        }
        if (event.type == SDL_KEYDOWN && !event.key.repeat) {
            press(view, client, code_of_key(event.key.keysym.scancode, code));
        } else if (event.type == SDL_MOUSEBUTTONDOWN) {
            press(view, client, code_of_button(event.button.button, code));
        }
    }
    hold_inputs(view, client);
    return true;
}

static bool play(SDL_Window *window, SDL_Renderer *renderer, fo_client *client) {
    screen view = {.renderer = renderer};
    learn_game(&view, (fo_datum){0});
    Uint64 drawn_at = SDL_GetPerformanceCounter();
    while (read_controls(&view, client)) {
        read_news(&view, client);
        if (fo_client_state(client) == FO_CLIENT_CLOSED) {
            return SDL_strcmp(fo_client_last_error(client)->code, "closing") == 0;
        }
        Uint64 now = SDL_GetPerformanceCounter();
        double seconds = (double)(now - drawn_at) / (double)SDL_GetPerformanceFrequency();
        drawn_at = now;
        draw_world(&view, fo_client_sample(client, seconds));
        show_status(window, &view, client);
        SDL_Delay(seconds < 0.006 ? 6 : 0); // For a display that does not hold us back.
    }
    return true;
}

int main(int argc, char **argv) {
    if (argc < 3 || argc > 4) {
        print_line(stderr,
                   "usage: foliot_sdl HOST PORT [NAME]; FOLIOT_ROOM and FOLIOT_TOKEN are optional");
        return 2;
    }
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
        SDL_CreateWindowAndRenderer(960, 600, SDL_WINDOW_RESIZABLE, &window, &renderer) != 0) {
        print_line(stderr, SDL_GetError());
        return 1;
    }
    fo_client *client = fo_client_open(&(fo_client_def){.host = argv[1],
                                                        .port = argv[2],
                                                        .name = argv[3],
                                                        .room = SDL_getenv("FOLIOT_ROOM"),
                                                        .token = SDL_getenv("FOLIOT_TOKEN")});
    bool is_fine = client && play(window, renderer, client);
    fo_client_close(client);
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
    SDL_Quit();
    return !is_fine;
}
