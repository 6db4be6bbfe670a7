#include "tools/instep/desync/inputs.h"

#include <stdlib.h>

#include "inspect/fields.h"
#include "inspect/seating.h"
#include "tools/instep/replay/opened_log.h"

enum {
    MAX_LINES = 16,
    LINE_BYTES = 200
};

typedef struct listing {
    const log_file *file;
    seating seating;
    cJSON *list;
} listing;

static void add_input(listing *l, uint32_t seat, const char *kind, const char *text) {
    cJSON *input = json_append_object(l->list);
    json_add_seat(input, "seat", seat);
    json_add_text(input, "name", l->seating.seats[seat].name);
    json_add_text(input, "kind", kind);
    json_add_text(input, "text", text);
}

static void add_fields(listing *l, uint32_t seat, const char *kind, const schema *s, span encoded) {
    char line[LINE_BYTES];
    if (s) {
        fields_line(s, encoded, line, sizeof line);
        add_input(l, seat, kind, line);
    }
}

static void list_seat(listing *l, uint32_t seat, span frame) {
    const log_file *file = l->file;
    if (l->seating.seats[seat].status != INSTEP_SEAT_EMPTY) {
        add_fields(l, seat, "held", file->held, (span){l->seating.held[seat], file->held_size});
    }
    reader body = reader_of(frame);
    for (frame_record record; frame_next(&body, file->held_size, &record);) {
        if (record.seat == seat && record.kind == RECORD_COMMAND) {
            add_fields(l, seat, "command", file->command, record.bytes);
        } else if (record.seat == seat && record.kind == RECORD_SEAT) {
            add_input(l, seat, "event", instep_event_name(seating_event(record.change)));
        }
    }
}

static void follow_frames(listing *l, const desync_record *record) {
    uint64_t tick = record->first_frame_tick;
    if (evidence_can_rerun(record)) {
        seating_load(&l->seating, l->file, record->agreed.roster);
        tick = record->agreed.tick + 1;
    }
    for (; tick <= record->tick; tick++) {
        reader body = reader_of(evidence_frame(record, tick)->body);
        for (frame_record r; frame_next(&body, l->file->held_size, &r);) {
            if (seating_apply(&l->seating, l->file, &r) && r.kind == RECORD_HELD) {
                l->seating.seats[r.seat].status = INSTEP_SEAT_PLAYING;
            }
        }
    }
}

cJSON *inputs_of_tick(const log_file *file, const desync_record *record) {
    cJSON *list = or_out_of_memory(cJSON_CreateArray());
    const sealed_frame *frame = evidence_frame(record, record->tick);
    if (frame) {
        listing *l = or_out_of_memory(calloc(1, sizeof *l));
        l->file = file;
        l->list = list;
        follow_frames(l, record);
        for (uint32_t seat = 0; seat < file->header.setup.seat_count; seat++) {
            list_seat(l, seat, frame->body);
        }
        free(l);
    }
    return list;
}

static uint32_t seat_of(const cJSON *input) {
    return (uint32_t)json_count(input, "seat");
}

static int character_count(const char *utf8) {
    int count = 0;
    for (; *utf8; utf8++) {
        count += ((unsigned char)*utf8 & 0xc0) != 0x80;
    }
    return count;
}

void inputs_print(const cJSON *inputs, uint32_t desynced_seat) {
    int width = 0, shown = 0;
    for (const cJSON *input = inputs->child; input; input = input->next) {
        const int size = character_count(seat_words(seat_of(input), json_text(input, "name")).text);
        if (size > width) {
            width = size;
        }
    }
    for (const cJSON *input = inputs->child; input; input = input->next) {
        if (shown < (seat_of(input) == desynced_seat ? 2 * MAX_LINES : MAX_LINES)) {
            shown++;
            const short_text who = seat_words(seat_of(input), json_text(input, "name"));
            report_line("  %s%*s  %-7s  %s", who.text, width - character_count(who.text), "",
                        json_text(input, "kind"), json_text(input, "text"));
        }
    }
    if (cJSON_GetArraySize(inputs) > shown) {
        report_line("  and %d more, which --json lists", cJSON_GetArraySize(inputs) - shown);
    }
}
