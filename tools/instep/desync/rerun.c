#include "tools/instep/desync/rerun.h"

static instep_status play_to(world *w, const desync_record *record, uint64_t tick,
                             instep_error *error) {
    while (world_tick(w) < tick) {
        const instep_status status =
            world_feed(w, evidence_frame(record, world_tick(w) + 1)->body, error);
        if (status != INSTEP_OK) {
            return status;
        }
        world_step(w, 0);
    }
    return INSTEP_OK;
}

world *rerun_begin(const desync_record *record, const rules *r, const instep_setup *setup,
                   instep_error *error) {
    world *w = world_create(r, setup, error);
    if (!w || record->tick == 0) {
        return w;
    }
    const instep_status status = r->can_save && evidence_can_rerun(record)
                                     ? world_load(w, &record->agreed, error)
                                     : play_to(w, record, record->tick - 1, error);
    if (status != INSTEP_OK) {
        world_destroy(w);
        return NULL;
    }
    return w;
}

instep_status rerun_finish(world *w, const desync_record *record, instep_error *error) {
    return play_to(w, record, record->tick, error);
}
