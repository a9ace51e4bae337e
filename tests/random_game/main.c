// Prints one of the tests' random games: random_game SEED [CROWD] > game.yaml
#include "tests/support/random_game.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3) {
        fputs("usage: random_game SEED [CROWD]\n", stderr);
        return 2;
    }
    fo_buffer text = {0};
    unsigned crowd = argc == 3 ? (unsigned)strtoul(argv[2], NULL, 10) : 20;
    write_random_game(strtoull(argv[1], NULL, 10), crowd, &text);
    bool written = !text.failed && fputs(text.bytes, stdout) >= 0;
    fo_buffer_free(&text);
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}
