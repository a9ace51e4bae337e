// describe man|bash|zsh
#include "sim/base/list.h"
#include "tools/cli/cli.h"
#include "tools/package/describe.h"

#include <string.h>

int main(int count, char **words) {
    static const struct {
        const char *name;
        void (*print)(void);
    } forms[] = {{"man", fo_print_man_page},
                 {"bash", fo_print_bash_completion},
                 {"zsh", fo_print_zsh_completion}};
    for (size_t i = 0; count == 2 && i < FO_COUNT(forms); i++) {
        if (strcmp(words[1], forms[i].name) == 0) {
            forms[i].print();
            return fo_finish_output(FO_EXIT_FINE);
        }
    }
    fo_print(stderr, "usage: describe man|bash|zsh\n");
    return FO_EXIT_BAD;
}
