#include "sim/game/loader.h"

const fo_node *fo_load_levels(fo_loader *loader, const fo_node *root) {
    const fo_node *levels = fo_child(root, "levels");
    return !levels || fo_refuse(loader->reader, levels, "levels cannot be imported yet") ? root
                                                                                         : NULL;
}
