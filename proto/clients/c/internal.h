// What the client's files share. From the bottom up:
//
//     datum.c      reads msgpack in place
//     layout.c     reads the shapes of the tables from a welcome
//     world.c      reads entities and fields from a frame's tables
//     decoder.c    decodes each packed frame into new tables, and keeps the latest few
//     playback.c   interpolates between those, and reports what the picture has reached
//     prediction.c moves the player's own entity ahead in that picture
//     clock.c      estimates the server's time and the link's jitter
//     system.c     sockets and the time, for POSIX and Windows
//     link.c       a TCP connection that carries messages
//     client.c     the session: connecting, resuming, listening and pings
//     sending.c    what it sends: the hello, inputs and receipts
#pragma once

#include "foliot_client.h"

enum {
    FO_CLIENT_MAX_MESSAGE = 1 << 28,
    FO_CLIENT_MAX_CELLS = 1 << 25, // In one frame's tables.
    FO_CLIENT_FRAMES_KEPT = 32,
};

// The datum of a whole message; absent unless the bytes are exactly one msgpack value. Every count
// within it is then known to be true.
fo_datum fo_datum_open(const void *bytes, size_t size);
const uint8_t *fo_datum_bytes(fo_datum text_or_binary, size_t *size); // Or NULL.
int64_t fo_client_whole(fo_datum value); // 0 unless it is a number from 0 to 2^53.

// The layout, as docs/packed.md describes it -----------------------------------------------------

typedef enum fo_cell_type {
    FO_CELL_WHOLE,
    FO_CELL_NUMBER,
    FO_CELL_VEC,
    FO_CELL_VELOCITY,
    FO_CELL_POSITION,
    FO_CELL_NAME,
    FO_CELL_TEXT,
} fo_cell_type;

typedef struct fo_client_names {
    const char **texts;
    size_t count;
} fo_client_names;

typedef struct fo_client_field {
    const char *path;
    fo_cell_type type;
    size_t column, width; // For motion, its memories are the `width` columns after its own.
    double unit;
    fo_client_names names;
} fo_client_field;

typedef struct fo_client_shape {
    const char *name;
    fo_client_field *fields;
    size_t field_count, column_count;
    const fo_client_field *velocity, *position, *zone, *teleported; // Any may be NULL.
} fo_client_shape;

enum { FO_SHAPE_WORLD, FO_SHAPE_PLAYERS, FO_SHAPE_EVENTS, FO_SHAPE_FIRST_KIND };

typedef struct fo_client_layout {
    fo_datum welcome;
    int64_t tick_rate;
    fo_client_shape *shapes;
    size_t shape_count;
    struct fo_client_block *blocks; // All of its memory.
} fo_client_layout;

// Copies the welcome. False, with nothing to free, if it is damaged or memory runs out.
bool fo_client_layout_read(fo_client_layout *layout, fo_datum welcome);
void fo_client_layout_free(fo_client_layout *layout);

// Frames -----------------------------------------------------------------------------------------

typedef struct fo_client_table {
    const fo_client_shape *shape;
    size_t row_count;
    size_t first_entity; // Where its rows begin among the world's entities.
    int64_t *cells;      // One column after another.
} fo_client_table;

static inline int64_t *fo_client_column(const fo_client_table *table, size_t column) {
    return table->cells + column * table->row_count;
}

// Each frame is decoded into new tables, so that earlier ones are there to be interpolated.
typedef struct fo_client_frame {
    fo_client_world world;
    uint64_t serial; // Counts a decoder's frames, from 1.
    uint8_t *extras; // The bytes of the world's `died` and `personal`.
    size_t table_count;
    fo_client_table tables[];
} fo_client_frame;

bool fo_client_list_entities(fo_client_frame *frame); // False if memory runs out.
int64_t fo_client_cell(fo_client_row row, const fo_client_field *field, size_t axis); // 0 for NULL.
// Looks only in one of the world's tables.
const fo_client_entity *fo_client_find_in(const fo_client_world *world,
                                          const fo_client_table *table, int64_t id);

// How far the picture's changes have been reported.
typedef struct fo_client_report {
    uint64_t serial; // Of the frame whose entities are in `ids`.
    int64_t epoch;
    int64_t *ids; // Sorted.
    size_t id_count;
    fo_client_change *queue; // Entities' changes that have yet to be given. None has a row.
    size_t queued, given;
    int64_t event_epoch, last_event; // The number of the last event that was given.
} fo_client_report;

struct fo_decoder {
    fo_client_layout layout;
    fo_client_frame *frames[FO_CLIENT_FRAMES_KEPT]; // Oldest first, with rising ticks.
    size_t frame_count;
    uint64_t last_serial;
    fo_client_report report;
    fo_client_world newest, sample;
    double playhead;
    fo_client_entity *moved; // The sample's entities.
    size_t moved_capacity;
};

// The clock ---------------------------------------------------------------------------------------

// All times are seconds. docs/clients.md gives the rules, which every library follows.
typedef struct fo_client_clock {
    double tick_time, frame_time;
    double round_trip, jitter;
    double
        origin; // When tick 0 would have arrived, had it come as quickly as the quickest frames do.
    double arrived_at;
    int64_t epoch; // -1 before the first frame at these rates.
} fo_client_clock;

void fo_client_clock_set_rates(fo_client_clock *clock, double tick_rate, double frame_rate);
void fo_client_clock_note_round_trip(fo_client_clock *clock, double time);
void fo_client_clock_note_frame(fo_client_clock *clock, const fo_client_world *frame, double now);
fo_client_timing fo_client_clock_read(const fo_client_clock *clock, double now);

// Prediction --------------------------------------------------------------------------------------

typedef struct fo_client_prediction {
    fo_client_predictor calls;
    struct fo_predictor *predictor; // NULL unless both the program and the game ask for one.
    fo_client_world picture;
    fo_client_entity *entities; // The picture's.
} fo_client_prediction;

// Starts again with a welcome's `predict`. With an absent one, it frees all that it holds.
void fo_client_prediction_restart(fo_client_prediction *prediction, fo_datum excerpt);
void fo_client_prediction_confirm(fo_client_prediction *prediction, fo_datum baseline);
// `tick` is where the prediction should be by now. The result lasts as long as `picture` does.
const fo_client_world *fo_client_prediction_apply(fo_client_prediction *prediction,
                                                  const fo_client_world *picture, double seconds,
                                                  double tick);

// The system --------------------------------------------------------------------------------------

struct addrinfo;
enum { FO_CLIENT_WOULD_WAIT = -2 };

double fo_client_now(void); // Seconds, on a steady clock.

// A socket is an int, or -1 for none. Where one of these fails, it sets `problem` to a lasting
// text.
struct addrinfo *fo_client_socket_resolve(const char *host, const char *port, const char **problem);
void fo_client_socket_forget(struct addrinfo *addresses); // Accepts NULL.
// Starts to connect to `*address`, and moves that on to the next.
int fo_client_socket_connect(struct addrinfo **address, const char **problem);
int fo_client_socket_check_connected(int socket,
                                     const char **problem); // 1 if it is, 0 if not yet, or -1.
size_t fo_client_socket_send(int socket, const void *bytes, size_t size); // How many it took.
// The number of bytes read, FO_CLIENT_WOULD_WAIT, or -1 if the connection has ended.
int fo_client_socket_receive(int socket, void *bytes, int capacity, const char **problem);
void fo_client_socket_wait(int socket, bool wants_to_send,
                           double seconds); // With none, it only sleeps.
void fo_client_socket_close(int socket);

// The connection ---------------------------------------------------------------------------------

// Bytes that grow. Running out of memory is remembered, so that a writer checks once.
typedef struct fo_client_bytes {
    uint8_t *data;
    size_t size, capacity;
    bool failed;
} fo_client_bytes;

void fo_client_add(fo_client_bytes *bytes, const void *data, size_t size);
// Appends a byte, then `value` as `size` big-endian bytes.
void fo_client_add_tagged(fo_client_bytes *bytes, uint8_t tag, uint64_t value, size_t size);

// A TCP connection that carries messages, and never blocks.
typedef struct fo_client_link {
    struct addrinfo *addresses, *untried;
    int socket; // -1 while there is none.
    bool is_connected;
    bool has_heard; // Set whenever bytes arrive, even part of a message.
    fo_client_bytes in, out;
    size_t taken;        // How much of `in` has been handed over.
    const char *problem; // Why it is down.
} fo_client_link;

bool fo_client_link_resolve(fo_client_link *link, const char *host, const char *port);
void fo_client_link_dial(fo_client_link *link); // Messages may be sent at once.
void fo_client_link_hang_up(fo_client_link *link, const char *problem);
void fo_client_link_free(fo_client_link *link);
void fo_client_link_send(fo_client_link *link, const void *message, size_t size);
// The next whole message, which lasts until the next call; or NULL. Then see if `socket` is -1.
const uint8_t *fo_client_link_receive(fo_client_link *link, size_t *size);
bool fo_client_link_has_message(const fo_client_link *link); // Without reading more.
void fo_client_link_wait(const fo_client_link *link, double seconds);
