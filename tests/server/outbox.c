// What a connection keeps for a peer that takes nothing. No loop runs, so nothing is written.
#include "server/net/connection.h"

#include <criterion/criterion.h>

static fo_net net;
static fo_io_loop loop = {&net};
static fo_connection *connection;
static char bytes[4 * FO_MAX_UNSENT];

static void set_up(void) {
    connection = fo_connection_create(&loop);
    connection->is_scheduled = true;
}

static void tear_down(void) {
    fo_connection_release(connection);
}

static size_t count_accepted(size_t size) {
    size_t count = 0;
    while (count <= FO_MAX_UNSENT && fo_connection_send(connection, bytes, size - 4, false)) {
        count++;
    }
    return count;
}

TestSuite(outbox, .init = set_up, .fini = tear_down);

Test(outbox, small_messages_stop_at_the_limit_and_one_more) {
    cr_assert_not(fo_connection_is_behind(connection));
    cr_assert_eq(count_accepted(1024), 256 + 1);
    cr_assert(fo_connection_is_behind(connection));
}

Test(outbox, one_message_may_pass_the_limit_and_leaves_space_for_small_ones) {
    cr_assert_eq(count_accepted(sizeof bytes), 1);
    cr_assert_eq(count_accepted(1024), 256);
}
