#include "tools/instep/bench/sheet.h"

#include <inttypes.h>
#include <stdarg.h>

#define COLUMNS "  %-13s %-34s %9s %-6s %6s %8s %7s"

typedef struct cell {
    char text[24];
} cell;

sheet sheet_open(bool json) {
    sheet s = {0};
    if (json) {
        s.json = or_out_of_memory(cJSON_CreateObject());
        json_add_text(s.json, "version", instep_version());
        cJSON_AddArrayToObject(s.json, "benchmarks");
    }
    return s;
}

void sheet_section(sheet *s, const char *name, const char *title) {
    if (!s->json) {
        report_line("%s: %s", name, title);
        report_line(COLUMNS, "", "", "ours", "", "floor", "GekkoNet", "target");
        return;
    }
    cJSON *section = json_append_object(cJSON_GetObjectItem(s->json, "benchmarks"));
    json_add_text(section, "name", name);
    json_add_text(section, "title", title);
    s->rows = cJSON_AddArrayToObject(section, "rows");
    s->notes = cJSON_AddArrayToObject(section, "notes");
}

static cell cell_of(figure f) {
    cell c = {""};
    if (f.known) {
        snprintf(c.text, sizeof c.text, "%g", f.value);
    }
    return c;
}

static void print_row(const row *r, const char *verdict) {
    cell ours = {"-"};
    if (r->ours.known) {
        snprintf(ours.text, sizeof ours.text, "%.*f", r->decimals, r->ours.value);
    }
    char line[256];
    int end = snprintf(line, sizeof line, COLUMNS "  %s", r->subject, r->measure, ours.text,
                       r->unit, cell_of(r->floor).text, cell_of(r->peer).text,
                       cell_of(r->target).text, verdict ? verdict : "");
    while (line[end - 1] == ' ') {
        end--;
    }
    report_line("%.*s", end, line);
}

static void add_figure(cJSON *object, const char *key, figure f) {
    if (f.known) {
        json_add_measure(object, key, f.value);
    } else {
        cJSON_AddNullToObject(object, key);
    }
}

// NULL for a row that only informs.
static const char *count_verdict(sheet *s, const row *r) {
    if (!r->ours.known) {
        s->unmeasured++;
        return "unmeasured";
    }
    if (!r->target.known) {
        return NULL;
    }
    const bool met = r->ours.value <= r->target.value;
    s->met += met;
    s->missed += !met;
    return met ? "met" : "missed";
}

void sheet_add(sheet *s, row r) {
    const char *verdict = count_verdict(s, &r);
    if (!s->json) {
        print_row(&r, verdict);
        return;
    }
    cJSON *object = json_append_object(s->rows);
    json_add_text(object, "subject", r.subject);
    json_add_text(object, "measure", r.measure);
    json_add_text(object, "unit", r.unit);
    add_figure(object, "ours", r.ours);
    add_figure(object, "floor", r.floor);
    add_figure(object, "peer", r.peer);
    add_figure(object, "target", r.target);
    json_add_text(object, "verdict", verdict);
}

void sheet_note(sheet *s, const char *format, ...) {
    char text[640];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (s->json) {
        cJSON_AddItemToArray(s->notes, cJSON_CreateString(text));
    } else {
        report_line("  %s", text);
    }
}

void sheet_close(sheet *s, FILE *out) {
    if (!s->json) {
        fprintf(out, "Targets: %" PRIu32 " met, %" PRIu32 " missed, %" PRIu32 " unmeasured.\n",
                s->met, s->missed, s->unmeasured);
        return;
    }
    json_add_count(s->json, "met", s->met);
    json_add_count(s->json, "missed", s->missed);
    json_add_count(s->json, "unmeasured", s->unmeasured);
    json_print(s->json, out);
}
