// What a server lends to all of its rooms: their settings, and the threads that work for them.
#pragma once

#include "server/admission/ticket.h"
#include "server/store/disk_writer.h"
#include "server/system/pool.h"

// It does not change while rooms run, so any thread may read it.
typedef struct fo_room_services {
    size_t max_players;
    uint64_t max_room_bytes; // Of a world and the frames that are made from it; 0 for no limit.
    fo_nanos max_tick_time;  // The processor time of one tick; 0 for no limit.
    fo_nanos grace_time;     // How long a player without a connection stays in the world.
    fo_nanos empty_time;     // How long an empty room stays open.
    bool keeps_notes;        // Leave what a restart needs to resume each room.
    fo_pool *pool;
    fo_disk_writer *disk_writer; // NULL to record nothing.
    fo_disk_queue *results;      // Optional; takes a line for each player who leaves.
    fo_log *log;
    fo_metrics *metrics;
    void (*on_finished)(void *context); // Called on a pool thread when a room can be destroyed.
    void *context;
} fo_room_services;

// All that the parts of a room know about the room that they belong to.
typedef struct fo_room_context {
    const fo_room_services *services;
    char name[FO_ROOM_NAME_MAX + 1];
} fo_room_context;

#define FO_ROOM_LOG(room, level, ...) \
    fo_log_write((room)->services->log, level, (room)->name, __VA_ARGS__)

static inline void fo_room_count(const fo_room_context *room, fo_metric metric, uint64_t amount) {
    fo_count(room->services->metrics, metric, amount);
}
