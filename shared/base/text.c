#include "base/text.h"

static bool is_plain(uint32_t code) {
    const bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    const bool layout = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    const bool surrogate = code >= 0xd800 && code < 0xe000;
    return !control && !layout && !surrogate && code <= 0x10ffff;
}

// The length of the plain character that `text` starts with, or 0 if it starts with something else.
// The C library's decoders follow the process's locale, which a library may not set.
static size_t plain_length(const uint8_t *text, size_t size) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text[0] < 0x80) {
        return is_plain(text[0]) ? 1 : 0;
    }
    const size_t length = text[0] >= 0xf0 ? 4 : text[0] >= 0xe0 ? 3 : 2;
    if (text[0] < 0xc0 || text[0] >= 0xf8 || length > size) {
        return 0;
    }
    uint32_t code = text[0] & (0x7fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (text[i] & 0x3fu);
    }
    return code >= least[length] && is_plain(code) ? length : 0;
}

bool text_is_plain(span text) {
    for (size_t at = 0; at < text.size;) {
        const size_t length = plain_length(text.data + at, text.size - at);
        if (length == 0) {
            return false;
        }
        at += length;
    }
    return true;
}

void text_make_plain(char *text) {
    const size_t size = strlen(text);
    for (size_t at = 0; at < size;) {
        const size_t length = plain_length((const uint8_t *)text + at, size - at);
        if (length == 0) {
            text[at++] = '?';
        }
        at += length;
    }
}

static int lower_case(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool text_starts_with_any_case(const char *text, const char *start) {
    for (; *start; text++, start++) {
        if (lower_case(*text) != lower_case(*start)) {
            return false;
        }
    }
    return true;
}

bool text_equal_any_case(const char *a, const char *b) {
    return text_starts_with_any_case(a, b) && a[strlen(b)] == '\0';
}
