#include "tests/lab/measured.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const findings *measured(const experiment *e) {
    static const experiment *last;
    static findings *found;
    if (e != last) {
        instep_error error;
        free(found);
        found = experiment_run(e, &error);
        last = found ? e : NULL;
        if (!found) {
            fail_msg("%s", error.message);
        }
    }
    return found;
}

double cell(const experiment *e, const char *label, const char *heading) {
    const findings *f = measured(e);
    for (const data_table *t = f->tables; t < f->tables + f->table_count; t++) {
        for (const row *r = t->rows; r < t->rows + t->row_count; r++) {
            for (uint32_t i = 0; i < t->column_count; i++) {
                if (strcmp(r->label, label) == 0 && strcmp(t->columns[i].heading, heading) == 0) {
                    return r->values[i];
                }
            }
        }
    }
    fail_msg("%s has no cell for '%s' under '%s'", e->name, label, heading);
    return NAN;
}

double cell_at(const experiment *e, const char *label, uint32_t fps) {
    char heading[LABEL_BYTES];
    snprintf(heading, sizeof heading, "%u fps", fps);
    return cell(e, label, heading);
}
