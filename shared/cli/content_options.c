#include "cli/content_options.h"

#include <instep/system.h>

static instep_status read_content(const option *self, const char *text, instep_error *error) {
    content_options *content = self->target;
    if (content->count == INSTEP_MAX_CONTENT) {
        return error_set(error, INSTEP_ERROR_LIMIT,
                         "it can be given at most %u times; name an archive of the files",
                         INSTEP_MAX_CONTENT);
    }
    instep_source source;
    const instep_status status = instep_source_file(text, &source, error);
    if (status == INSTEP_OK) {
        source.close(source.user);
        content->files[content->count++] = (instep_content){.path = text};
    }
    return status;
}

void content_options_add(options *parser, content_options *content, const char *help) {
    options_custom(parser, "content", "PATH", read_content, content, help);
}

void content_options_repeat(const content_options *content, command_line *line) {
    for (size_t i = 0; i < content->count; i++) {
        command_line_add(line, "--content");
        command_line_add(line, "%s", content->files[i].path);
    }
}
