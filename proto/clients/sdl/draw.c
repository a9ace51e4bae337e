// Draws the level and the entities, as their `look` says.
#include "screen.h"

enum { MAX_CORNERS = 32, HERO_PIXELS = 20, USUAL_HEIGHT = 720 };

static const SDL_Color night = {16, 20, 28, 255}, ground = {26, 32, 44, 255},
                       stone = {70, 80, 100, 255}, white = {240, 240, 240, 255},
                       life = {90, 210, 120, 255}, magic = {150, 110, 240, 255},
                       water = {36, 58, 96, 255};

typedef struct box {
    point min, max;
} box;

void learn_game(screen *view, fo_datum game) {
    bool is_deep = fo_datum_number(fo_datum_get(game, "dimensions"), 2) == 3;
    view->game = game;
    view->down = is_deep && !fo_datum_is(get_in(game, "look", "up"), "z") ? 2 : 1;
}

static SDL_Color color_of(fo_datum text, SDL_Color otherwise) {
    char hex[8];
    if (!fo_datum_text(text, hex, sizeof hex) || hex[0] != '#' || SDL_strlen(hex) != 7) {
        return otherwise;
    }
    unsigned long rgb = SDL_strtoul(hex + 1, NULL, 16);
    return (SDL_Color){(Uint8)(rgb >> 16), (Uint8)(rgb >> 8), (Uint8)rgb, 255};
}

// A bright color that stays the same for a name.
static SDL_Color color_for(const char *name) {
    Uint32 bits = SDL_crc32(0, name, SDL_strlen(name));
    return (SDL_Color){(Uint8)(bits | 96), (Uint8)(bits >> 8 | 96), (Uint8)(bits >> 16 | 96), 255};
}

static point point_of(const screen *view, fo_datum vec) {
    return (point){fo_datum_number(fo_datum_at(vec, 0), 0),
                   fo_datum_number(fo_datum_at(vec, view->down), 0)};
}

SDL_FPoint project(const screen *view, point at) {
    return (SDL_FPoint){(float)(view->middle.x + (at.x - view->camera.x) * view->scale),
                        (float)(view->middle.y + (at.y - view->camera.y) * view->scale)};
}

static box box_of(const screen *view, fo_datum map) {
    return (box){point_of(view, fo_datum_get(map, "min")),
                 point_of(view, fo_datum_get(map, "max"))};
}

static void use_color(const screen *view, SDL_Color color) {
    SDL_SetRenderDrawColor(view->renderer, color.r, color.g, color.b, color.a);
}

static void fill_box(const screen *view, box area, SDL_Color color) {
    SDL_FPoint min = project(view, area.min), max = project(view, area.max);
    use_color(view, color);
    SDL_RenderFillRectF(view->renderer, &(SDL_FRect){min.x, min.y, max.x - min.x, max.y - min.y});
}

// A solid may be a slope, or a floor that is solid only from above.
static void fill_shape(const screen *view, box area, fo_datum type, SDL_Color color) {
    bool rises = fo_datum_is(type, "rising");
    if (rises || fo_datum_is(type, "falling")) {
        SDL_Vertex corners[3] = {
            {project(view, (point){area.min.x, area.max.y}), color},
            {project(view, area.max), color},
            {project(view, (point){rises ? area.max.x : area.min.x, area.min.y}), color}};
        SDL_RenderGeometry(view->renderer, NULL, corners, 3, NULL, 0);
        return;
    }
    if (fo_datum_is(type, "one_way")) {
        area.max.y = SDL_min(area.max.y, area.min.y + 4 / view->scale);
    }
    fill_box(view, area, color);
}

static void fill_boxes(const screen *view, fo_datum boxes, size_t count, SDL_Color color) {
    for (size_t i = 0; i < count; i++, boxes = fo_datum_next(boxes)) {
        fill_shape(view, box_of(view, boxes), fo_datum_get(boxes, "type"),
                   color_of(get_in(boxes, "look", "color"), color));
    }
}

static void draw_level(const screen *view, fo_datum level) {
    fo_datum solids = fo_datum_get(level, "solids"), portals = fo_datum_get(level, "portals");
    fill_boxes(view, fo_datum_get(level, "bounds"), 1,
               color_of(get_in(level, "look", "color"), ground));
    fo_datum regions = fo_datum_get(level, "regions");
    for (size_t i = 0; i < fo_datum_count(regions); i++) {
        fo_datum boxes = fo_datum_at(regions, i);
        fill_boxes(view, fo_datum_at(boxes, 0), fo_datum_count(boxes), water);
    }
    fill_boxes(view, fo_datum_at(solids, 0), fo_datum_count(solids), stone);
    fill_boxes(view, fo_datum_at(portals, 0), fo_datum_count(portals), magic);
}

// A regular polygon, with every other corner drawn in to `dent` of the way out.
static void draw_polygon(const screen *view, point at, point reach, int corners, double dent,
                         double degrees, SDL_Color color, bool is_filled) {
    SDL_FPoint outline[MAX_CORNERS + 1];
    for (int i = 0; i <= corners; i++) {
        double angle = (degrees / 180 + 2.0 * i / corners) * M_PI, share = i % 2 ? dent : 1;
        outline[i] = project(view, (point){at.x + SDL_cos(angle) * reach.x * share,
                                           at.y + SDL_sin(angle) * reach.y * share});
    }
    for (int i = 0; is_filled && i < corners; i++) {
        SDL_Vertex slice[3] = {
            {project(view, at), color}, {outline[i], color}, {outline[i + 1], color}};
        SDL_RenderGeometry(view->renderer, NULL, slice, 3, NULL, 0);
    }
    if (!is_filled) {
        use_color(view, color);
        SDL_RenderDrawLinesF(view->renderer, outline, corners + 1);
    }
}

static double angle_of(const screen *view, const fo_client_entity *entity, fo_datum look) {
    char path[NAME_SIZE] = "vars.";
    fo_datum name = fo_datum_get(look, "angle");
    fo_datum_text(name, path + 5, sizeof path - 5);
    fo_client_value var = fo_client_get(entity->row, path);
    if (var.type == FO_CLIENT_NUMBER) {
        return var.number;
    }
    bool follows_motion =
        fo_datum_is(name, "velocity") || fo_datum_is(fo_datum_get(look, "shape"), "triangle");
    const double *way = var.type == FO_CLIENT_ABSENT && follows_motion ? entity->velocity : var.vec;
    return SDL_atan2(way[view->down], way[0]) * 180 / M_PI;
}

static void draw_body(const screen *view, fo_datum shape, bool has_size, point at, point reach,
                      double degrees, SDL_Color color) {
    if (fo_datum_is(shape, "box") || (!shape.at && has_size)) {
        fill_box(view, (box){{at.x - reach.x, at.y - reach.y}, {at.x + reach.x, at.y + reach.y}},
                 color);
    } else if (!fo_datum_is(shape, "none")) {
        bool is_star = fo_datum_is(shape, "star");
        int corners = fo_datum_is(shape, "triangle")  ? 3
                      : fo_datum_is(shape, "diamond") ? 4
                      : fo_datum_is(shape, "hexagon") ? 6
                      : is_star                       ? 10
                                                      : MAX_CORNERS;
        draw_polygon(view, at, reach, corners, is_star ? 0.5 : 1, degrees, color,
                     !fo_datum_is(shape, "ring"));
    }
}

// The look of the innermost active state that has one.
static fo_datum state_look(const fo_client_entity *entity, fo_datum looks) {
    fo_datum found = {0};
    const char *path;
    for (size_t n = 0; looks.at && (path = fo_client_path(entity->row, n)); n++) {
        const char *state = fo_client_get(entity->row, path).name;
        char parts[NAME_SIZE], *rest;
        SDL_strlcpy(parts, state && SDL_strncmp(path, "states.", 7) == 0 ? state : "",
                    sizeof parts);
        for (char *part = SDL_strtokr(parts, ".", &rest); part;
             part = SDL_strtokr(NULL, ".", &rest)) {
            found = fo_datum_get(looks, part).at ? fo_datum_get(looks, part) : found;
        }
    }
    return found;
}

static void draw_entity(const screen *view, const fo_client_entity *entity, fo_datum kind) {
    fo_datum look = fo_datum_get(kind, "look"), size = fo_datum_get(kind, "size");
    fo_datum state = state_look(entity, fo_datum_get(look, "states"));
    double pixel = 1 / view->scale,
           radius = fo_datum_number(fo_datum_get(look, "radius"), 6 * pixel);
    point at = {entity->position[0], entity->position[view->down]}, whole = point_of(view, size);
    fo_client_value own_size = fo_client_get(entity->row, "size");
    whole = own_size.type ? (point){own_size.vec[0], own_size.vec[view->down]} : whole;
    bool is_sized = size.at && !fo_datum_get(look, "radius").at;
    point reach = is_sized ? (point){whole.x / 2, whole.y / 2} : (point){radius, radius};
    SDL_Color color = color_of(fo_datum_get(look, "color"), color_for(entity->kind));
    color = color_of(fo_datum_get(state, "color"), color);
    fo_client_value solid = fo_client_get(entity->row, "solid");
    color = solid.type && solid.number == 0 ? ground : color; // A door that is open.
    draw_body(view, fo_datum_get(look, "shape"), is_sized, at, reach, angle_of(view, entity, look),
              color);

    double ring = fo_datum_number(fo_datum_get(state, "ring"), 0);
    if (ring > 0) {
        draw_polygon(view, at, (point){ring, ring}, MAX_CORNERS, 1, 0, color, false);
    }
    double health = fo_client_get(entity->row, "health").number;
    fo_client_value own_most = fo_client_get(entity->row, "max_health");
    double most =
        own_most.type ? own_most.number : fo_datum_number(fo_datum_get(kind, "health"), 0);
    if (health < most) {
        box bar = {{at.x - 14 * pixel, at.y - reach.y - 8 * pixel},
                   {at.x + 14 * pixel, at.y - reach.y - 5 * pixel}};
        fill_box(view, bar, stone);
        bar.max.x = bar.min.x + 28 * pixel * health / most;
        fill_box(view, bar, life);
    }
}

// Without it, a player in an empty field could not see that it moves.
static void draw_grid(const screen *view) {
    SDL_FPoint origin = project(view, (point){0, 0});
    use_color(view, stone);
    for (int row = 0; row * 32 <= view->middle.y + 32; row++) {
        for (int column = 0; column * 32 <= view->middle.x + 32; column++) {
            SDL_RenderDrawPointF(view->renderer, SDL_fmodf(origin.x, 64) + (float)column * 64,
                                 SDL_fmodf(origin.y, 64) + (float)row * 64);
        }
    }
}

static fo_datum level_of(const screen *view, const fo_client_world *world) {
    // A player is sent only its own room, so any entity tells which that is.
    const char *zone = world->entity_count ? world->entities->zone : NULL;
    fo_datum room = get_in(view->game, "zones", zone);
    return fo_datum_get(room, "bounds").at ? room : fo_datum_get(view->game, "world");
}

// Unless the game says, the level fills the window, so long as the player stays large enough to
// see.
static double find_scale(const screen *view, fo_datum bounds) {
    char hero[NAME_SIZE];
    fo_datum_text(fo_datum_get(view->game, "player"), hero, sizeof hero);
    double width = point_of(view, fo_datum_get(get_in(view->game, "kinds", hero), "size")).x;
    double scale = width > 0 ? HERO_PIXELS / width : 1;
    if (bounds.at) {
        box room = box_of(view, bounds);
        double fit = 2 * SDL_min(view->middle.x / (room.max.x - room.min.x),
                                 view->middle.y / (room.max.y - room.min.y));
        scale = width > 0 ? SDL_max(fit, scale * 0.75) : fit;
    }
    double asked = fo_datum_number(get_in(view->game, "look", "scale"), 0);
    return asked > 0 ? asked * 2 * view->middle.y / USUAL_HEIGHT : scale;
}

static double keep_within(double at, double min, double max, double reach) {
    return max - min <= 2 * reach ? (min + max) / 2 : SDL_clamp(at, min + reach, max - reach);
}

static void aim_camera(screen *view, const fo_client_entity *you, fo_datum bounds) {
    int width, height;
    SDL_GetRendererOutputSize(view->renderer, &width, &height);
    view->middle = (point){width / 2.0, height / 2.0};
    view->scale = find_scale(view, bounds);
    view->hero = you ? (point){you->position[0], you->position[view->down]} : view->hero;
    view->camera = view->hero;
    if (bounds.at) {
        box room = box_of(view, bounds);
        view->camera = (point){
            keep_within(view->hero.x, room.min.x, room.max.x, view->middle.x / view->scale),
            keep_within(view->hero.y, room.min.y, room.max.y, view->middle.y / view->scale)};
    }
}

void draw_world(screen *view, const fo_client_world *world) {
    const fo_client_entity *you = fo_client_find(world, world->you);
    fo_datum level = level_of(view, world);
    aim_camera(view, you, fo_datum_get(level, "bounds"));
    SDL_Color sky = color_of(get_in(view->game, "look", "background"), night);
    use_color(view, sky);
    SDL_RenderClear(view->renderer);
    draw_level(view, level);
    draw_grid(view);
    fo_datum kind = {0};
    for (size_t i = 0; i < world->entity_count; i++) {
        const fo_client_entity *entity = &world->entities[i];
        kind =
            i && entity->kind == entity[-1].kind ? kind : get_in(view->game, "kinds", entity->kind);
        draw_entity(view, entity, kind);
    }
    if (you) {
        point dot = {2 / view->scale, 2 / view->scale};
        draw_polygon(view, view->hero, dot, 8, 1, 0, white, true);
    }
    SDL_RenderPresent(view->renderer);
}
