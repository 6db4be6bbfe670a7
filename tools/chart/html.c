#include "tools/chart/html.h"

#include <string.h>

void html_text(FILE *out, const char *before, const char *text, const char *after) {
    fputs(before, out);
    for (; *text; text++) {
        if (strchr("&<>\"'", *text)) {
            fprintf(out, "&#%d;", *text);
        } else {
            fputc(*text, out);
        }
    }
    fputs(after, out);
}
