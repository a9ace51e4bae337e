#include "server/system/base64.h"

#include <sodium.h>

void fo_add_base64(fo_buffer *out, const char *bytes, size_t size) {
    size_t room = sodium_base64_encoded_len(size, sodium_base64_VARIANT_ORIGINAL);
    char *text = fo_buffer_extend(out, room - 1); // The buffer has a place for the final zero.
    if (text) {
        sodium_bin2base64(text, room, (const uint8_t *)bytes, size, sodium_base64_VARIANT_ORIGINAL);
    }
}

bool fo_read_base64(const char *text, size_t size, fo_buffer *bytes) {
    uint8_t *room = (uint8_t *)fo_buffer_extend(bytes, size);
    return room && sodium_base642bin(room, size, text, size, NULL, &bytes->size, NULL,
                                     sodium_base64_VARIANT_ORIGINAL) == 0;
}
