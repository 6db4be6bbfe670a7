#include "tools/instep/desync/explain.h"

#include <inttypes.h>

#include "cli/diff_report.h"
#include "tools/instep/desync/inputs.h"
#include "tools/instep/desync/rerun.h"
#include "tools/instep/replay/summary.h"

enum {
    MAX_FIELDS_SHOWN = 30,
    MAX_OTHERS_SHOWN = 10,
    LINE_WIDTH = 80
};

typedef struct paragraph {
    char text[1024];
} paragraph;

void print_paragraph(const char *text) {
    report_paragraph(stdout, 0, LINE_WIDTH, text);
}

static const char *why_not_rerun(const inquiry *q, const verdict *v) {
    if (!q->logs[0].rules) {
        return q->logs[0].no_game.message;
    }
    return v->failure.status != INSTEP_OK
               ? v->failure.message
               : "the agreed state is missing; give a log of the whole match as OTHER_LOG";
}

static const char *fixed_explanation(cause which) {
    switch (which) {
    case CAUSE_WRITE_OUTSIDE_STEP:
        return "Its state changed between two ticks: a write outside `step`. Look for drawing, "
               "sound or input code that writes to the state of the view.";
    case CAUSE_DELTA_TIME_LOOP:
        return "It runs a delta-time loop, which steps by the time that has passed on its own "
               "machine instead of one fixed tick. Use --loop fixed.";
    case CAUSE_NOT_REPEATABLE:
        return "The game does not repeat itself: two re-runs with the same state and inputs gave "
               "different results. It reads something else, such as a clock, rand(), a global, an "
               "address, an unused list slot or uninitialised memory.";
    case CAUSE_NEITHER_SIDE:
        return "The re-runs agree with each other, but with neither side. Either the game keeps "
               "something outside its state, such as a global or a cache, or this build of it "
               "computes otherwise than theirs.";
    default:
        return "The two states are the same, so the client reported a desync that it did not have.";
    }
}

static paragraph explain_cause(const inquiry *q, const verdict *v) {
    paragraph words;
    const char *what = q->record.tick == 0 ? "`init`" : "the tick from the agreed state";
    const char *given = side_name(v->reproduced);
    const char *other = side_name(v->reproduced == SIDE_SERVER ? SIDE_CLIENT : SIDE_SERVER);
    if (v->cause == CAUSE_ONE_SIDE) {
        snprintf(words.text, sizeof words.text,
                 "Re-running %s gave the %s's state all %d times. On the %s it must have depended "
                 "on something outside the state (a global, a cache, the clock), or "
                 "other code wrote to the state.",
                 what, given, VERDICT_RUNS, other);
    } else if (v->cause == CAUSE_DIFFERENT_BUILDS && !q->record.client_build.version[0]) {
        snprintf(words.text, sizeof words.text,
                 "Re-running %s gave the %s's state all %d times, but the server's match log holds "
                 "neither "
                 "the client's state nor its build. Give the desync log, which the client and the "
                 "server each wrote in their own folder.",
                 what, given, VERDICT_RUNS);
    } else if (v->cause == CAUSE_DIFFERENT_BUILDS) {
        snprintf(words.text, sizeof words.text,
                 "Re-running %s gave the %s's state all %d times, but the %s is not known to be "
                 "the same build, and each may be true to itself. Builds differ through "
                 "floating-point flags, maths libraries and the order in which arguments are "
                 "evaluated. To tell, run this again with the %s's build as --game: if that "
                 "gives its own side's state, the builds differ.",
                 what, given, VERDICT_RUNS, other, other);
    } else if (v->cause == CAUSE_NOT_RERUN) {
        snprintf(words.text, sizeof words.text, "The tick was not re-run: %s.",
                 why_not_rerun(q, v));
    } else {
        snprintf(words.text, sizeof words.text, "%s", fixed_explanation(v->cause));
    }
    return words;
}

static void print_heading(const inquiry *q) {
    const desync_record *record = &q->record;
    const log_file *file = q->logs[0].file;
    report_line("Desync on tick %" PRIu64 ", %s, %.2f s into a match of %s%s", record->tick,
                seat_words(record->seat, record->name).text,
                (double)record->tick / file->header.setup.tick_rate, file->identity.name,
                record->tick == 0 ? ": `init` already differs" : "");
    if (!q->source.text[0]) {
        report_line("Its desync-%" PRIu64 "-*.instep is not beside %s", record->tick,
                    q->logs[0].path.text);
    } else if (strcmp(q->source.text, q->logs[0].path.text) != 0) {
        report_line("From %s", q->source.text);
    }
}

static void print_fields(const desync_record *record, const verdict *v) {
    putchar('\n');
    if (!v->compared) {
        const bool has_server = record->server_state.data || v->server_rebuilt;
        report_line("No fields can be named: %s missing.", has_server ? "the client's state is"
                                                           : record->client_state.data
                                                               ? "the server's state is"
                                                               : "both sides' states are");
        report_line("The desync log that the other side wrote may help; give it as OTHER_LOG.");
        return;
    }
    report_line("%" PRIu64 " field%s%s", v->fields.total,
                v->fields.total == 1 ? " differs" : "s differ",
                v->server_rebuilt ? " (the server's state was made again, and has its hash)" : "");
    diff_print(&v->fields, MAX_FIELDS_SHOWN, "server", "client");
}

static void print_inputs(const inquiry *q) {
    cJSON *inputs = inputs_of_tick(q->logs[0].file, &q->record);
    if (inputs->child) {
        printf("\nInputs of tick %" PRIu64 "\n", q->record.tick);
        inputs_print(inputs, q->record.seat);
    }
    cJSON_Delete(inputs);
}

static void print_build(const char *whose, const build_info *build) {
    report_line("  %-6s  %s", whose, build->version[0] ? build_words(build).text : "not known");
}

short_text explain_build_ids(const inquiry *q) {
    const opened_log *log = &q->logs[0];
    const char *server = q->record.server_build.id, *client = q->record.client_build.id;
    short_text words = {""};
    if (log->rules && !log->chosen.module) {
        snprintf(words.text, sizeof words.text,
                 "%s is built in, so each id is that of a whole program, and Instep's programs "
                 "have different ids within one build.",
                 log->file->identity.name);
    } else if (server[0] && client[0] && strcmp(server, client) != 0) {
        snprintf(words.text, sizeof words.text,
                 "An id is that of the file that holds the game's code: a module, or else the "
                 "whole program that links it.");
    }
    return words;
}

static void print_verdict(const inquiry *q, const verdict *v) {
    printf("\nDiverged: %s\n", side_name(v->diverged));
    print_paragraph(explain_cause(q, v).text);
    if (v->written.total > 0) {
        printf("\nWritten outside `step`, after tick %" PRIu64 "\n", q->record.agreed.tick);
        diff_print(&v->written, MAX_FIELDS_SHOWN, "from", "to");
    }
    if (v->unsteady.total > 0) {
        puts("\nBetween two re-runs");
        diff_print(&v->unsteady, MAX_FIELDS_SHOWN, "first", "later");
    }
}

static void print_others(const inquiry *q) {
    const opened_log *log = &q->logs[0];
    size_t count = 0;
    for (size_t i = 0; i < log->timeline.count; i++) {
        const log_mark *mark = &log->timeline.marks[i];
        if (mark->kind != INSTEP_EVENT_DESYNC ||
            (mark->tick == q->record.tick && mark->seat == q->record.seat) ||
            ++count > MAX_OTHERS_SHOWN) {
            continue;
        }
        if (count == 1) {
            puts("\nOther desyncs of this match");
        }
        file_path path;
        const bool found = opened_log_find_desync(log, mark->tick, mark->seat, &path);
        report_line("  tick %" PRIu64 ", %s: %s", mark->tick,
                    seat_words(mark->seat, mark->name).text, found ? path.text : "no log here");
    }
    if (count > MAX_OTHERS_SHOWN) {
        report_line("  and %zu more", count - MAX_OTHERS_SHOWN);
    }
}

void explain_print(const inquiry *q, const verdict *v, const rerun_code *by) {
    print_heading(q);
    print_fields(&q->record, v);
    print_inputs(q);
    puts("\nBuilds");
    print_build("server", &q->record.server_build);
    print_build("client", &q->record.client_build);
    if (by->rules) {
        print_build("re-run", &by->build);
    }
    const short_text of_ids = explain_build_ids(q);
    if (of_ids.text[0]) {
        report_paragraph(stdout, 2, LINE_WIDTH - 2, of_ids.text);
    }
    print_verdict(q, v);
    print_others(q);
}

static void print_step(command_line *line, const char *lead) {
    command_line_print(line, lead, stdout);
    command_line_free(line);
}

static void print_synctest(const opened_log *log, const verdict *v) {
    command_line line = command_line_of("instep");
    command_line_add(&line, "synctest");
    command_line_add(&line, "--game");
    command_line_add(&line, "%s", log->game_text ? log->game_text : log->file->identity.name);
    if (v->cause == CAUSE_DIFFERENT_BUILDS) {
        command_line_add(&line, "--against");
        command_line_add(&line, "OTHER_BUILD.so");
    }
    print_step(&line, "  to find it without a match:  ");
}

void explain_print_next(const inquiry *q, const verdict *v, bool blamed) {
    const opened_log *log = &q->logs[0];
    const bool in_game = v->cause != CAUSE_WRITE_OUTSIDE_STEP && v->cause != CAUSE_DELTA_TIME_LOOP;
    if (!log->rules || !q->source.text[0]) {
        return;
    }
    puts("\nNext");
    if (!blamed && in_game && v->fields.count > 0 && rerun_is_possible(&q->record)) {
        command_line line = opened_log_command(log, "desync", log->path.text);
        if (q->log_count == 2) {
            command_line_add(&line, "%s", q->logs[1].path.text);
        }
        command_line_add(&line, "--blame");
        print_step(&line, "  to see the source lines:     ");
    }
    if (in_game) {
        print_synctest(log, v);
    }
    command_line line = command_line_of("instep-client");
    command_line_add(&line, "--replay");
    command_line_add(&line, "%s", q->source.text);
    if (log->game_text) {
        command_line_add(&line, "--game");
        command_line_add(&line, "%s", log->game_text);
    }
    print_step(&line, "  to look at both worlds:      ");
}

cJSON *explain_json(const inquiry *q, const verdict *v) {
    const desync_record *record = &q->record;
    cJSON *object = or_out_of_memory(cJSON_CreateObject());
    json_add_count(object, "tick", record->tick);
    json_add_seat(object, "seat", record->seat);
    json_add_text(object, "name", record->name);
    json_add_text(object, "diverged", side_name(v->diverged));
    json_add_text(object, "cause", cause_name(v->cause));
    json_add_text(object, "explanation", explain_cause(q, v).text);
    cJSON_AddItemToObject(object, "fields", diff_json(&v->fields, "server", "client"));
    json_add_count(object, "field_count", v->fields.total);
    cJSON_AddItemToObject(object, "written_outside_step", diff_json(&v->written, "from", "to"));
    cJSON_AddItemToObject(object, "not_repeated", diff_json(&v->unsteady, "first", "later"));
    cJSON_AddItemToObject(object, "inputs", inputs_of_tick(q->logs[0].file, record));
    cJSON_AddItemToObject(object, "server_build", build_json(&record->server_build));
    cJSON_AddItemToObject(object, "client_build", build_json(&record->client_build));
    json_add_text(object, "desync_log", q->source.text[0] ? q->source.text : NULL);
    return object;
}
