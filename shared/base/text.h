// Plain text: valid UTF-8 with nothing that could steer a terminal or reorder a line, which is to
// say no control characters, line separators or bidirectional overrides.
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/bytes.h"

bool text_is_plain(span text);

// Makes a string plain in place, by writing '?' over each byte that is not.
void text_make_plain(char *text);

// These ignore the case of ASCII letters, whatever the process's locale.
bool text_starts_with_any_case(const char *text, const char *start);
bool text_equal_any_case(const char *a, const char *b);

#endif
