// A client for the foliot game server. It needs only the C library and the system's sockets (POSIX,
// or ws2_32 on Windows), starts no thread, and never blocks once it is open, so it fits any game
// loop:
//
//     while (fo_client_poll(client)) {}
//     draw(fo_client_sample(client, seconds_since_last_drawn));
//     for (fo_client_change change; fo_client_next_change(client, &change);) { react(change); }
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Messages ---------------------------------------------------------------------------------------

// One value inside a message, read where it lies. Asking for what is not there gives an absent
// datum, which every function accepts, so calls can be chained and checked once.
typedef struct fo_datum {
    const uint8_t *at, *end; // `at` is NULL if it is absent.
} fo_datum;

fo_datum fo_datum_get(fo_datum map, const char *key);
size_t fo_datum_count(fo_datum list_or_map);
fo_datum fo_datum_at(fo_datum list_or_map, size_t index); // In a map, that pair's value.
fo_datum fo_datum_key(fo_datum map, size_t index);
fo_datum fo_datum_next(fo_datum item); // The one after it, to walk a long list in linear time.
double fo_datum_number(fo_datum value, double otherwise); // A bool is 0 or 1.
bool fo_datum_is(fo_datum value, const char *text);
// Copies a text and adds a zero. False, leaving "", if it is no text or does not fit.
bool fo_datum_text(fo_datum value, char *text, size_t capacity);

// Worlds -----------------------------------------------------------------------------------------

// An entity, a player, an event or the world's own fields. Read it with fo_client_get.
typedef struct fo_client_row {
    const struct fo_client_table *table;
    size_t index;
} fo_client_row;

typedef struct fo_client_entity {
    int64_t id;
    const char *kind;
    const char *zone;                // NULL for none.
    double position[3], velocity[3]; // Multiply velocity by "pace" for the true one.
    fo_client_row row;
} fo_client_entity;

typedef struct fo_client_world {
    int64_t epoch;
    double tick;
    int64_t you;                      // 0 for none.
    int64_t ack;                      // -1 before any.
    const fo_client_entity *entities; // By kind, then by id.
    size_t entity_count, player_count, event_count;
    fo_client_row own; // "outcome", "shared.score", "zones.crypt.cleared", ...
    fo_datum died;     // The ids that this frame removed because they are no longer in the world.
    fo_datum personal; // A map of the vars that only this player sees.
} fo_client_world;

typedef enum fo_client_type {
    FO_CLIENT_ABSENT,
    FO_CLIENT_NUMBER, // Also a bool, or an entity's id with 0 for none.
    FO_CLIENT_VEC,
    FO_CLIENT_NAME,
    FO_CLIENT_TEXT,
    FO_CLIENT_LIST, // `number` is its length. Its items have paths such as "vars.bag.0".
} fo_client_type;

// Members that its type does not use are zero.
typedef struct fo_client_value {
    fo_client_type type;
    double number, vec[3];
    const char *name; // NULL for none.
    char text[65];    // A player's name.
} fo_client_value;

const fo_client_entity *fo_client_find(const fo_client_world *world, int64_t id); // Or NULL.
fo_client_row fo_client_player(const fo_client_world *world, size_t index);
fo_client_row fo_client_event(const fo_client_world *world, size_t index);

// A field by its path, such as "health", "states.stalker" or "vars.mana".
fo_client_value fo_client_get(fo_client_row row, const char *path);
const char *fo_client_path(fo_client_row row, size_t n); // Of its nth field; NULL past the last.

typedef enum fo_client_change_type {
    FO_CLIENT_APPEARED,
    FO_CLIENT_DIED,
    FO_CLIENT_LEFT,   // It went out of view, or the client missed the frame in which it died.
    FO_CLIENT_EFFECT, // An event of the game.
} fo_client_change_type;

// Something that the drawn picture has reached.
typedef struct fo_client_change {
    fo_client_change_type type;
    int64_t id;        // The entity's, or that of the event's entity.
    fo_client_row row; // The entity that appeared, or the event. It lasts until the next poll.
} fo_client_change;

// Decoding, for a transport of your own ----------------------------------------------------------

typedef enum fo_client_news {
    FO_CLIENT_NOTHING,
    FO_CLIENT_WELCOME, // First, after resuming and after a reload. It ends all earlier worlds.
    FO_CLIENT_FRAME,
    FO_CLIENT_REFUSAL, // An `error` message.
    FO_CLIENT_MESSAGE, // Any other.
    FO_CLIENT_ENDED,   // From a decoder: the message is damaged, or memory ran out.
} fo_client_news;

typedef struct fo_decoder fo_decoder;

fo_decoder *fo_decoder_create(void);          // NULL if memory runs out.
void fo_decoder_destroy(fo_decoder *decoder); // Accepts NULL.

// Reads one message of the packed encoding, without its length. A damaged one changes nothing.
fo_client_news fo_decoder_read(fo_decoder *decoder, const void *bytes, size_t size);
fo_datum fo_decoder_welcome(const fo_decoder *decoder); // Lasts until the next welcome.

// These two are never NULL, and last until the next read. A sample also ends at the next sample.
const fo_client_world *fo_decoder_world(const fo_decoder *decoder); // As of the newest frame.
// Moves the playback on by `seconds`, keeping about `delay` seconds behind the newest frame.
const fo_client_world *fo_decoder_sample(fo_decoder *decoder, double seconds, double delay);
// After a sample, gives one by one what has changed in the picture since this was last called:
// entities that are gone, then new ones, then events. False when there is no more.
bool fo_decoder_next_change(fo_decoder *decoder, fo_client_change *change);

// Connections ------------------------------------------------------------------------------------

typedef struct fo_client fo_client;

// The calls of libfoliot that predict the player's own entity. To turn prediction on, include
// <foliot.h> too, link libfoliot, and give a def `.predictor = FO_CLIENT_PREDICTOR`.
struct fo_predictor;
struct fo_error;
typedef struct fo_client_predictor {
    struct fo_predictor *(*create)(const void *, size_t, struct fo_error *);
    void (*destroy)(struct fo_predictor *);
    bool (*confirm)(struct fo_predictor *, const void *, size_t, struct fo_error *);
    int64_t (*set)(struct fo_predictor *, int64_t, const char *, double, double, double);
    int64_t (*signal)(struct fo_predictor *, int64_t, const char *, const char *, double, double,
                      double, double);
    bool (*advance)(struct fo_predictor *, double, double);
    int64_t (*entity)(const struct fo_predictor *, unsigned);
    double (*position)(const struct fo_predictor *, unsigned, unsigned);
    double (*number)(const struct fo_predictor *, const char *, unsigned);
    const char *(*name)(const struct fo_predictor *, const char *);
} fo_client_predictor;

#define FO_CLIENT_PREDICTOR                                                                        \
    {                                                                                              \
        fo_predictor_create, fo_predictor_destroy, fo_predictor_confirm, fo_predictor_set,         \
            fo_predictor_signal, fo_predictor_advance, fo_predictor_entity, fo_predictor_position, \
            fo_predictor_number, fo_predictor_name                                                 \
    }

// Everything is copied, and all but `host` and `port` may be left zero.
typedef struct fo_client_def {
    const char *host, *port;
    bool is_spectator;
    const char *name, *room, *token;
    unsigned rate; // Frames a second.
    bool sees_all; // Not only the player's own room.
    const char *view_zone;
    double view_radius;
    double patience; // Seconds to try resuming after a dropped connection: 60. Below 0, never.
    double silence;  // Seconds without a message after which the link is dead: 4. Below 0, never.
    bool wants_notices; // `room` messages, which say when the room is paused, rewound and so on.
    fo_client_predictor predictor; // It brings `room` messages too.
} fo_client_def;

typedef enum fo_client_status {
    FO_CLIENT_CONNECTING,
    FO_CLIENT_OPEN,
    FO_CLIENT_RECONNECTING,
    FO_CLIENT_CLOSED,
} fo_client_status;

typedef struct fo_client_error {
    char code[32]; // The server's, or "disconnected", "bad_message" or "no_memory".
    char message[512];
} fo_client_error;

// Looks the host up, which may block, and starts to connect. NULL only if memory runs out.
fo_client *fo_client_open(const fo_client_def *def);
void fo_client_close(fo_client *client); // Accepts NULL. The player's place is kept for a while.
void fo_client_leave(fo_client *client); // Gives up the place at once. Close the client afterwards.

// Does what can be done without waiting, and tells of one message. Call it until it has nothing.
// It says FO_CLIENT_ENDED once, when the client closes for good.
fo_client_news fo_client_poll(fo_client *client);
// For a program with no loop of its own: sleeps until there may be something to poll for.
void fo_client_wait(fo_client *client, double most_seconds);

fo_client_status fo_client_state(const fo_client *client);
const fo_client_error *fo_client_last_error(const fo_client *client); // A refusal, or why it ended.
fo_datum fo_client_welcome(const fo_client *client); // Lasts until the next welcome.
fo_datum fo_client_message(const fo_client *client); // The last one; lasts until the next poll.

// Never NULL, and empty before the first frame. They last as the decoder's do.
const fo_client_world *fo_client_newest(const fo_client *client);
// The world to draw, `seconds` after the last one drawn: interpolated, and as far behind the newest
// frame as the link's jitter needs. With a `predictor`, the player's own entity and the solids
// near it are ahead instead.
const fo_client_world *fo_client_sample(fo_client *client, double seconds);
bool fo_client_next_change(fo_client *client, fo_client_change *change); // As the decoder's.

// For the predicted entity's other fields, through fo_predictor_number and fo_predictor_name. NULL
// while nothing is predicted. It lasts until the next poll.
const struct fo_predictor *fo_client_predicted(const fo_client *client);

typedef struct fo_client_timing {
    double round_trip,
        jitter;         // Seconds. The jitter is how late frames have recently been, at worst.
    double delay;       // Seconds by which a sample trails the newest frame.
    double server_tick; // Where the server is now, with a fraction.
    int64_t lead; // How many ticks ahead of that to stamp an input, so that it arrives in time.
} fo_client_timing;

fo_client_timing fo_client_time(const fo_client *client);

// Held inputs. Each is sent when it changes, and again whenever the server may have forgotten it,
// so it is fine to set them on every pass of a loop. In two dimensions z is ignored.
// These return the `seq` that the world's `ack` reaches once the input has been applied.
int64_t fo_client_set_number(fo_client *client, const char *name, double number);
int64_t fo_client_set_bool(fo_client *client, const char *name, bool truth);
int64_t fo_client_set_vec(fo_client *client, const char *name, const double vec[3]);
// `vector` is optional. A signal is dropped unless the client is open, since it would come late.
int64_t fo_client_signal(fo_client *client, const char *name, double value, const double vector[3]);
// The same for an input that has `options`, one of which is `label`.
int64_t fo_client_choose(fo_client *client, const char *name, const char *label, double value,
                         const double vector[3]);

// Sends any message, as JSON text. False unless the client is open.
bool fo_client_send(fo_client *client, const char *json);

#ifdef __cplusplus
}
#endif
