#include "tools/instep/desync/blame.h"

#include <stdlib.h>

#include "cli/diff_report.h"
#include "tools/instep/desync/explain.h"
#include "tools/instep/desync/reasons.h"

// Undescribed states of different sizes have that as their first difference.
static const diff_entry *first_difference(const verdict *v) {
    const uint32_t first = v->fields.count > 0 && v->fields.entries[0].kind == DIFF_SIZE;
    return first < v->fields.count ? &v->fields.entries[first] : NULL;
}

static const char *why_unwatchable(const inquiry *q, const verdict *v) {
    if (!q->logs[0].file->can_save) {
        return "the game cannot save, so no field is known to differ; name one of its variables "
               "with --watch";
    }
    if (why_no_rerun(q)) {
        return why_no_rerun(q);
    }
    return first_difference(v) ? NULL : "no field is known to differ; name a variable with --watch";
}

// Whether each side has an element of its own in the place of the first difference.
static bool keys_differ(const state_diff *diff) {
    const diff_entry *first = &diff->entries[0];
    for (uint32_t i = 1; i < diff->count && first->kind == DIFF_ONLY_SERVER; i++) {
        if (diff->entries[i].kind == DIFF_ONLY_CLIENT &&
            strcmp(diff->entries[i].path, first->path) == 0) {
            return true;
        }
    }
    return first->kind == DIFF_ORDER;
}

// If the sides have different elements in one place, their key is watched. If one side lacks an
// element, the list's count is.
static void field_to_watch(const verdict *v, blame *out) {
    const diff_entry *first = first_difference(v);
    const char *path = first->path;
    if (first->kind == DIFF_VALUE) {
        snprintf(out->field, sizeof out->field, "%s",
                 v->reproduced == SIDE_CLIENT ? first->client_path : path);
    } else if (keys_differ(&v->fields)) { // which the diff gives as "id 7"
        snprintf(out->field, sizeof out->field, "%s.%.*s", path, (int)strcspn(first->server, " "),
                 first->server);
    } else {
        snprintf(out->field, sizeof out->field, "%.*s_count", (int)(strrchr(path, '[') - path),
                 path);
    }
}

static field_value value_given(const watch_result *run) {
    return run->is_saved_field ? run->saved : run->after;
}

// `differing` is NULL if the sides' values of what is watched are not known.
static instep_status watch(const verdict *v, const diff_entry *differing, int argc, char **argv,
                           blame *out, instep_error *error) {
    const instep_status status = watch_run(out->field, argc, argv, &out->watched, error);
    const uint64_t bits = value_given(&out->watched).bits;
    out->by_hash = !differing;
    if (!differing || differing->kind != DIFF_VALUE) {
        out->gave = side_with_hash(&v->checks, out->watched.hash);
    } else if (bits == differing->server_value.bits) {
        out->gave = SIDE_SERVER;
    } else if (bits == differing->client_value.bits) {
        out->gave = SIDE_CLIENT;
    }
    out->reproduced = out->gave == (v->diverged == SIDE_SERVER ? SIDE_SERVER : SIDE_CLIENT);
    return status;
}

instep_status blame_find(const inquiry *q, const verdict *v, int argc, char **argv, blame *out,
                         instep_error *error) {
    const char *why = why_unwatchable(q, v);
    if (why) {
        return error_set(error, INSTEP_ERROR_ARGUMENT, "%s", why);
    }
    field_to_watch(v, out);
    return watch(v, first_difference(v), argc, argv, out, error);
}

instep_status blame_watch(const inquiry *q, const verdict *v, const char *expression, int argc,
                          char **argv, blame *out, instep_error *error) {
    if (why_no_rerun(q)) {
        return error_set(error, INSTEP_ERROR_ARGUMENT, "%s", why_no_rerun(q));
    }
    if (strlen(expression) >= sizeof out->field) {
        return error_set(error, INSTEP_ERROR_LIMIT, "the expression is past the limit of %zu bytes",
                         sizeof out->field - 1);
    }
    snprintf(out->field, sizeof out->field, "%s", expression);
    return watch(v, NULL, argc, argv, out, error);
}

// A file under the current folder is named from there.
static const char *short_name(const char *file) {
    const char *here = getenv("PWD");
    const size_t size = here ? strlen(here) : 0;
    return size > 0 && strncmp(file, here, size) == 0 && file[size] == '/' ? file + size + 1 : file;
}

source_line blame_source_line(const source_place *place) {
    source_line found = {""};
    FILE *source = fopen(place->file, "r");
    if (!source) {
        return found;
    }
    char text[sizeof found.text];
    for (uint32_t line = 1; fgets(text, sizeof text, source); line += strchr(text, '\n') != NULL) {
        if (line == place->line) {
            const char *code = text + strspn(text, " \t");
            snprintf(found.text, sizeof found.text, "%.*s", (int)strcspn(code, "\r\n"), code);
            break;
        }
    }
    for (char *tab = found.text; (tab = strchr(tab, '\t'));) {
        *tab = ' ';
    }
    fclose(source);
    return found;
}

static void print_write(const watched_write *write, uint32_t number) {
    char value[VALUE_TEXT_BYTES];
    value_format(write->value, value);
    report_line("%3u. set to %s", (unsigned)number, value);
    bool has_lines = false;
    for (uint32_t i = 0; i < write->place_count; i++) {
        const source_place *place = &write->places[i];
        const char *lead = i == 0 ? "in" : "called from";
        if (!place->file[0]) {
            report_line("     %s %s", lead, place->function);
            continue;
        }
        has_lines = true;
        report_line("     %s %s at %s:%u", lead, place->function, short_name(place->file),
                    (unsigned)place->line);
        const source_line code = blame_source_line(place);
        if (code.text[0]) {
            report_line("         %s", code.text);
        }
    }
    if (!has_lines) {
        report_line("     (build the game with -g to see source lines)");
    }
}

static const char *what_to_try(const verdict *v) {
    switch (v->cause) {
    case CAUSE_WRITE_OUTSIDE_STEP:
        return "The bad value came from outside `step`: watch this field in the client itself.";
    case CAUSE_DELTA_TIME_LOOP:
        return "The bad value came from a step of another length.";
    case CAUSE_NOT_REPEATABLE:
        return "The game does not repeat itself, so look at what the lines below read.";
    case CAUSE_LOSSY_SAVE:
        return "Look at what the lines below read that `save` and `load` leave out.";
    default:
        return "Look at what the lines below read. If the builds differ, compare them with `instep "
               "synctest --against`; if the fault builds up over time, try `instep replay "
               "--verify` "
               "on the whole match's log.";
    }
}

static void print_outcome(const blame *b, const inquiry *q, const verdict *v) {
    char value[VALUE_TEXT_BYTES], whose[32] = "neither side", text[512];
    value_format(value_given(&b->watched), value);
    if (b->gave != SIDE_UNKNOWN) {
        snprintf(whose, sizeof whose, "the %s", inquiry_side_name(q, b->gave));
    }
    if (b->by_hash && b->gave == SIDE_UNKNOWN && !(v->checks.has_server && v->checks.has_client)) {
        snprintf(text, sizeof text, "This run left it at %s, with no hash that the log holds.",
                 value);
    } else if (b->by_hash) {
        snprintf(text, sizeof text, "This run left it at %s, with the hash that %s had.%s", value,
                 whose,
                 b->gave == SIDE_SERVER && v->diverged == SIDE_CLIENT
                     ? " So it did not reproduce the fault, and a write that only the client made "
                       "is not listed."
                     : "");
    } else if (q->record.tied) {
        snprintf(text, sizeof text, "This run gave %s, as %s had.", value, whose);
    } else {
        snprintf(text, sizeof text, "This run %s the bad value: it gave %s, as %s had.%s%s",
                 b->reproduced ? "reproduced" : "did not reproduce", value, whose,
                 b->reproduced ? "" : " ", b->reproduced ? "" : what_to_try(v));
    }
    print_paragraph(text);
}

static void print_origin(const watch_result *run) {
    if (run->origin[0]) {
        report_line("`save` makes it from %s, which is watched in its place.", run->origin);
    } else if (run->is_saved_field) {
        report_line(run->is_copied
                        ? "The memory that `save` copies it from is watched in its place."
                        : "One byte that `save` works it out from is watched in its place.");
    }
}

void blame_print(const blame *b, const inquiry *q, const verdict *v) {
    const watch_result *run = &b->watched;
    const char *function = q->record.tick == 0 ? inquiry_first_function(q) : "`step`";
    char before[VALUE_TEXT_BYTES];
    value_format(run->write_count == 0 ? run->after : run->before, before);
    putchar('\n');
    report_line("Blame for %s", b->field);
    print_outcome(b, q, v);
    print_origin(run);
    if (run->write_count == 0) {
        printf("\n%s never wrote it on this tick: it stayed %s.\n", function, before);
        return;
    }
    if (run->is_new_block) {
        printf("\nIt is in a block that %s allocated\n", function);
    } else if (run->is_saved_field && !run->origin[0]) { // the block may have had another use
        printf("\nThat memory held %s before %s\n", before, function);
    } else {
        printf("\nIt was %s before %s\n", before, function);
    }
    for (uint32_t i = 0; i < run->write_count; i++) {
        print_write(&run->writes[i], i + 1);
    }
    if (run->write_count == WATCH_MAX_WRITES) {
        puts("Later writes were not watched.");
    }
}

cJSON *blame_json(const blame *b) {
    cJSON *object = or_out_of_memory(cJSON_CreateObject());
    json_add_text(object, "path", b->field);
    json_add_text(object, "origin", b->watched.origin[0] ? b->watched.origin : NULL);
    cJSON_AddBoolToObject(object, "reproduced", b->reproduced);
    cJSON_AddItemToObject(object, "before", value_json(b->watched.before));
    cJSON *writes = cJSON_AddArrayToObject(object, "writes");
    for (uint32_t i = 0; i < b->watched.write_count; i++) {
        const watched_write *write = &b->watched.writes[i];
        cJSON *entry = json_append_object(writes);
        cJSON_AddItemToObject(entry, "value", value_json(write->value));
        cJSON *stack = cJSON_AddArrayToObject(entry, "stack");
        for (uint32_t depth = 0; depth < write->place_count; depth++) {
            cJSON *place = json_append_object(stack);
            json_add_text(place, "function", write->places[depth].function);
            json_add_text(place, "file", write->places[depth].file);
            json_add_count(place, "line", write->places[depth].line);
        }
    }
    return object;
}
