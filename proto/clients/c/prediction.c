// Puts the player's predicted entity into the picture. The predicting is done by libfoliot, which
// this library reaches only through the calls in its def.
#include "internal.h"

#include <stdlib.h>
#include <string.h>

void fo_client_prediction_restart(fo_client_prediction *prediction, fo_datum excerpt) {
    if (prediction->predictor) {
        prediction->calls.destroy(prediction->predictor);
    }
    free(prediction->entities);
    size_t size;
    const uint8_t *bytes = fo_datum_bytes(excerpt, &size);
    *prediction = (fo_client_prediction){prediction->calls};
    if (bytes && prediction->calls.create) {
        prediction->predictor = prediction->calls.create(bytes, size, NULL);
    }
}

void fo_client_prediction_confirm(fo_client_prediction *prediction, fo_datum baseline) {
    size_t size;
    const uint8_t *bytes = fo_datum_bytes(baseline, &size);
    if (prediction->predictor && bytes) {
        (void)prediction->calls.confirm(prediction->predictor, bytes, size, NULL);
    }
}

static bool is_same_zone(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

const fo_client_world *fo_client_prediction_apply(fo_client_prediction *prediction,
                                                  const fo_client_world *picture, double seconds,
                                                  double tick) {
    const fo_client_predictor *calls = &prediction->calls;
    struct fo_predictor *predictor = prediction->predictor;
    if (!predictor || !calls->advance(predictor, seconds, tick)) {
        return picture;
    }
    // Until the frames reach another zone, the client has nothing else of it to draw.
    const fo_client_entity *own = fo_client_find(picture, calls->entity(predictor, 0));
    if (!own || !is_same_zone(own->zone, calls->name(predictor, "zone"))) {
        return picture;
    }
    size_t size = picture->entity_count * sizeof *own;
    fo_client_entity *entities = realloc(prediction->entities, size);
    if (!entities) {
        return picture;
    }
    prediction->entities = memcpy(entities, picture->entities, size);
    prediction->picture = *picture;
    prediction->picture.entities = entities;
    for (unsigned n = 0; calls->entity(predictor, n); n++) {
        const fo_client_entity *drawn = fo_client_find(picture, calls->entity(predictor, n));
        for (unsigned axis = 0; drawn && axis < 3; axis++) {
            entities[drawn - picture->entities].position[axis] =
                calls->position(predictor, n, axis);
        }
    }
    for (unsigned axis = 0; axis < 3; axis++) {
        entities[own - picture->entities].velocity[axis] =
            calls->number(predictor, "velocity", axis);
    }
    return &prediction->picture;
}
