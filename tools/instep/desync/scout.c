#include "tools/instep/desync/scout.h"

#include "base/units.h"
#include "platform/os/apart.h"
#include "sim/layout.h"
#include "tools/instep/desync/rerun.h"

#define SCOUT_US (UINT64_C(600) * SECOND)

typedef struct errand {
    const inquiry *inquiry;
    world *world;
    const char *target;
    const memory_copy *before; // for a saved field
    field_place field;
    bool steps;
} errand;

instep_status make_bad_tick(const inquiry *q, world **w, instep_error *error) {
    const opened_log *log = &q->logs[0];
    if (!*w) {
        *w = world_create(log->rules, &log->file->header.setup, error);
    }
    return *w ? rerun_finish(*w, &q->record, error) : error->status;
}

static void find_origin(const errand *e, const game_file *file, scout_report *out) {
    const origin *found = &out->origin;
    if (origin_find(e->world, e->inquiry->logs[0].rules, e->field, e->before, &out->origin,
                    &out->error) != INSTEP_OK) {
        return;
    }
    out->is_saved_field = true;
    variable *place = &out->place;
    const size_t size = found->is_copied ? e->field.size : 1;
    variable_at(file, found->address, size, place);
    if (place->kind == INSTEP_KIND_STRUCT ||
        (found->is_copied && place->size == size && size > 1)) {
        place->address = found->address;
        place->size = size;
        place->kind = found->is_copied ? e->field.kind : INSTEP_KIND_U8;
    }
}

// The copy ends straight after, so nothing is freed.
static void run_errand(void *user, void *result) {
    errand *e = user;
    scout_report *out = result;
    if (e->steps && make_bad_tick(e->inquiry, &e->world, &out->error) != INSTEP_OK) {
        return;
    }
    const game_file *file = game_file_open(&e->inquiry->logs[0].rules->game);
    if (!file) {
        error_set(&out->error, INSTEP_ERROR_FILE, "cannot read the game's file");
    } else if (e->before) {
        find_origin(e, file, out);
    } else {
        variable_find(file, e->target, e->world ? world_state(e->world) : NULL, &out->place,
                      &out->error);
    }
}

static scout_report send_scout(errand e) {
    scout_report report = {0};
    if (!run_apart(run_errand, &e, &report, sizeof report, SCOUT_US)) {
        error_set(&report.error, INSTEP_ERROR_GAME,
                  "the game crashed on that tick, or a pointer on the way to %s leads nowhere",
                  e.target);
    }
    return report;
}

static bool locate_field(const rules *r, const char *path, field_place *out, instep_error *error) {
    *out = (field_place){.size = 1, .kind = INSTEP_KIND_U8};
    return r->game.save && (r->state ? schema_locate_scalar(r->state, path, NULL, out, error)
                                     : path_read_byte(path, &out->offset, error)) == INSTEP_OK;
}

scout_report scout_ahead(const inquiry *q, world *w, const char *target, bool may_be_variable) {
    scout_report report = {0};
    errand e = {q, w, target, .steps = true};
    const rules *r = q->logs[0].rules;
    const bool is_field = locate_field(r, target, &e.field, &report.error);
    const instep_error wrong_field = report.error;
    const memory_copy *now = is_field ? memory_copy_take() : NULL;
    memory_map map;
    memory_map_read(&map);
    if (may_be_variable) {
        report = send_scout(e);
    }
    if (may_be_variable && report.error.status != INSTEP_OK && w) {
        // The tick may have removed the object.
        const scout_report earlier = send_scout((errand){q, w, target, .steps = false});
        report = earlier.error.status == INSTEP_OK ? earlier : report;
    }
    if (is_field && !report.place.size) {
        e.before = now;
        report = send_scout(e);
    }
    if (!is_field && !report.place.size && r->game.save && r->state &&
        field_named(r->state->nodes, target, strcspn(target, ".["))) {
        report.error = wrong_field;
    }
    report.before.kind = report.place.kind;
    if (report.error.status == INSTEP_OK &&
        memory_map_find(&map, (uintptr_t)report.place.address)) {
        report.before = value_in_memory(report.place.address, report.place.size, report.place.kind);
    }
    return report;
}
