#include "tools/instep/report/markup.h"

#include <stdlib.h>

#include "tools/chart/html.h"

void put_prose(FILE *out, const char *text) {
    bool in_code = false;
    for (; *text; text++) {
        if (*text == '`') {
            in_code = !in_code;
            fputs(in_code ? "<code>" : "</code>", out);
        } else {
            html_text(out, "", (char[]){*text, '\0'}, "");
        }
    }
    fputs(in_code ? "</code>" : "", out);
}

void put_command(FILE *out, const command_line *line) {
    char *text = command_line_text(&(command_line){line->words + 1, line->count - 1});
    html_text(out, "<pre class=\"command\">instep ", text, "</pre>\n");
    free(text);
}
