// instep replay: a log's summary, its verification, or one of its states.
#include "tools/instep/command.h"

#include <inttypes.h>

#include "cli/content_options.h"
#include "platform/os/console.h"
#include "platform/os/files.h"
#include "platform/os/streams.h"
#include "tools/instep/replay/dump.h"
#include "tools/instep/replay/logged_content.h"
#include "tools/instep/replay/overflow_watch.h"
#include "tools/instep/replay/summary.h"

enum {
    SLICE_TICKS = 64,
    PROGRESS_EVERY_US = 250000
};

typedef struct request {
    const char *path, *game, *gdb_script;
    bool verify, dump, json, has_tick, has_side;
    uint64_t tick;
    evidence_role side;
    content_options content;
} request;

// Carries on past mismatches and damage, and stops only if a frame cannot be stepped.
static void verify_showing_progress(instep_replay *replay) {
    const instep_replay_info *info = instep_replay_get_info(replay);
    uint64_t due_us = instep_now_us() + PROGRESS_EVERY_US;
    int width = 0;
    while (info->tick < info->last_tick && instep_replay_view(replay, 1)) {
        instep_replay_verify(replay, info->tick + SLICE_TICKS, NULL);
        if (instep_now_us() >= due_us) {
            due_us = instep_now_us() + PROGRESS_EVERY_US;
            const double done = (double)(info->tick - info->first_tick) /
                                (double)(info->last_tick - info->first_tick);
            width = fprintf(stderr, "\rVerifying: tick %" PRIu64 " of %" PRIu64 " (%.0f%%)",
                            info->tick, info->last_tick, 100 * done);
        }
    }
    if (width > 0) {
        fprintf(stderr, "\r%*s\r", width, "");
    }
}

static void print_verified(const opened_log *log, const instep_replay_info *info, bool verified,
                           bool json) {
    if (json) {
        cJSON *object = summary_json(log);
        json_add_count(object, "final_tick", info->tick);
        json_add_hash(object, "final_hash", info->hash);
        cJSON_AddBoolToObject(object, "verified", verified);
        json_add_count_if(object, "first_mismatch_tick", info->strayed, info->first_stray_tick);
        json_print(object, stdout);
        return;
    }
    summary_print(log);
    if (verified && log->file->has_failed_step) {
        report_line("Verified  up to tick %" PRIu64 ", which has %s hash %016" PRIx64
                    "; the step that failed is next",
                    info->tick, checks_words(log), info->hash);
    } else if (verified) {
        report_line("Verified  yes, every tick has %s hash; hash %016" PRIx64 " on tick %" PRIu64,
                    checks_words(log), info->hash, info->tick);
    } else {
        report_line("Verified  no; hash %016" PRIx64 " on tick %" PRIu64, info->hash, info->tick);
    }
}

static int status_of_log(const opened_log *log) {
    if (log->damage.status != INSTEP_OK) {
        return report_failure(EXIT_USAGE, "%s: %s", log->path.text, log->damage.message);
    }
    return log->timeline.desyncs > 0 ? EXIT_DESYNC : EXIT_FINE;
}

static int summarise(const opened_log *log, bool json) {
    const log_file *file = log->file;
    if (json) {
        cJSON *object = summary_json(log);
        json_add_count(object, "final_tick", file->last_tick);
        json_add_hash_if(object, "final_hash",
                         file->has_end_hash && file->end_tick == file->last_tick, file->end_hash);
        cJSON_AddFalseToObject(object, "verified");
        json_print(object, stdout);
    } else {
        summary_print(log);
    }
    return status_of_log(log);
}

// Gives the game every chance to fail as it did, so nothing here catches a crash or cuts a hang
// short.
static int repeat_failed_step(const opened_log *log, instep_replay *replay,
                              const char *gdb_script) {
    const failed_step *step = &log->file->failed_step;
    report_failure(EXIT_USAGE, "%s; running it again%s", failed_step_words(step).text,
                   step->cause == STEP_HUNG ? " (Ctrl-C stops it)" : "");
    instep_error error;
    if (gdb_script && step->cause == STEP_OVERFLOWED &&
        overflow_watch_set(log, replay, gdb_script, &error) != INSTEP_OK) {
        return report_error(&error);
    }
    if (replay_repeat_failed_step(replay, &error) != INSTEP_OK) {
        return report_failure(EXIT_USAGE, "tick %" PRIu64 ": %s", step->tick, error.message);
    }
    report_warning(
        "tick %" PRIu64 " did not fail this time. Either the game has been mended, or the "
        "failure depends on something outside its state and inputs: try `instep synctest`",
        step->tick);
    return EXIT_FINE;
}

static bool is_tie(const log_timeline *timeline, uint64_t tick) {
    for (size_t i = 0; i < timeline->count; i++) {
        if (timeline->marks[i].tied && timeline->marks[i].tick == tick) {
            return true;
        }
    }
    return false;
}

// A relay's client logs its own hashes for the ticks that the relay had yet to check. Returns the
// desync that this log's writer had not got over by `tick`, or NULL.
static const log_mark *writers_desync(const opened_log *log, uint64_t tick) {
    const log_header *header = &log->file->header;
    const log_mark *found = NULL;
    for (size_t i = 0; i < log->timeline.count && log->timeline.marks[i].tick < tick; i++) {
        const log_mark *mark = &log->timeline.marks[i];
        if (mark->kind == INSTEP_EVENT_DESYNC && !mark->tied && mark->seat == header->seat) {
            found = mark;
        } else if (mark->kind == INSTEP_EVENT_RESYNCED) {
            found = NULL;
        }
    }
    return header->relayed && header->author == LOG_BY_CLIENT ? found : NULL;
}

static int report_stray(const opened_log *log, const instep_replay *replay, const char *stray) {
    const uint64_t tick = instep_replay_get_info(replay)->first_stray_tick;
    if (is_tie(&log->timeline, tick)) {
        return report_failure(EXIT_DESYNC,
                              "%s. The players differ on that tick too, and the log follows one "
                              "side, which is no more likely to be right: try `instep synctest`",
                              stray);
    }
    const log_mark *desync = writers_desync(log, tick);
    if (desync) {
        return report_failure(EXIT_DESYNC,
                              "%s. Its writer had desynced on tick %" PRIu64
                              ", and a client's log ends on its own hashes: verify the relay's log",
                              stray, desync->tick);
    }
    const instep_error *fault = replay_load_fault(replay);
    if (fault) {
        return report_failure(EXIT_DESYNC, "%s. Try `instep synctest`", fault->message);
    }
    return report_failure(EXIT_DESYNC,
                          "%s. Either the game changed without a new rules version, or it is "
                          "not deterministic: try `instep synctest`",
                          stray);
}

static int report_verdict(const opened_log *log, const instep_replay *replay, instep_status status,
                          const instep_error *error) {
    if (status == INSTEP_ERROR_DESYNC) {
        status_of_log(log);
        return report_stray(log, replay, error->message);
    }
    return status == INSTEP_OK
               ? status_of_log(log)
               : report_failure(EXIT_USAGE, "%s: %s", log->path.text, error->message);
}

static int verify(const opened_log *log, bool json, const char *gdb_script) {
    instep_error error;
    int output = output_divert();
    instep_replay *replay = opened_log_replay(log, &error);
    if (replay && is_terminal(stderr)) {
        verify_showing_progress(replay);
    }
    const instep_status status =
        replay ? instep_replay_verify(replay, UINT64_MAX, &error) : error.status;
    output_restore(output);
    if (!replay && error.status == INSTEP_ERROR_END) {
        report_warning("%s holds no state to start from, so there is nothing to verify%s",
                       log->path.text,
                       log->file->is_desync ? "; verify the match's log instead" : "");
        return summarise(log, json);
    }
    if (!replay) {
        return report_failure(EXIT_USAGE, "%s: %s", log->path.text, error.message);
    }
    print_verified(log, instep_replay_get_info(replay), status == INSTEP_OK, json);
    const int verdict = report_verdict(log, replay, status, &error);
    int repeat = EXIT_FINE;
    output = output_divert();
    if (log->file->has_failed_step) {
        repeat = repeat_failed_step(log, replay, gdb_script);
    } else if (status == INSTEP_OK) {
        replay_try_load(replay);
        warn_of_load_fault(replay);
    }
    instep_replay_close(replay);
    output_restore(output);
    return verdict > repeat ? verdict : repeat;
}

static int dump(const opened_log *log, const request *wanted) {
    const log_file *file = log->file;
    const uint64_t usual_tick = file->is_desync ? file->desync.tick : file->last_tick;
    const uint64_t tick = wanted->has_tick ? wanted->tick : usual_tick;
    if (log->damage.status != INSTEP_OK) {
        report_warning("%s: %s", log->path.text, log->damage.message);
    }
    if (wanted->has_side && file->is_desync && tick != usual_tick) {
        return report_failure(EXIT_USAGE,
                              "the sides differ only on tick %" PRIu64 "; leave out --at or --side",
                              usual_tick);
    }
    instep_error error;
    const instep_status status =
        wanted->has_side ? dump_evidence(log, wanted->side, &error) : dump_tick(log, tick, &error);
    return status == INSTEP_OK ? EXIT_FINE : report_error(&error);
}

static int carry_out(const opened_log *log, const request *wanted) {
    logged_content_compare(log->file, wanted->content.files, wanted->content.count);
    if (wanted->dump) {
        return dump(log, wanted);
    }
    if (wanted->verify) {
        return verify(log, wanted->json, wanted->gdb_script);
    }
    if (!log->rules && log->chosen.game) {
        report_warning("it cannot be re-simulated: %s", log->no_game.message);
    }
    return summarise(log, wanted->json);
}

static request parse(int argc, char **argv) {
    // Those past the roles are a relayed match's names for EVIDENCE_SERVER.
    static const char *const sides[] = {[EVIDENCE_SERVER] = "server",
                                        [EVIDENCE_CLIENT] = "client",
                                        [EVIDENCE_CLIENT_BEFORE] = "client-before",
                                        [EVIDENCE_ROLES] = "majority",
                                        "other-side",
                                        NULL};
    uint32_t side = 0;
    request wanted = {0};
    options parser = {
        .program = "instep replay",
        .usage = "LOG [OPTION...]",
        .about = "Summarises a log, verifies it by playing it again, or prints one of its states.\n"
                 "LOG is an .instep file, or a folder that holds match.instep. To watch it, use\n"
                 "instep-client --replay LOG.",
        .examples = "  instep replay match.instep\n"
                    "  instep replay match.instep --verify --game ./pong.so\n"
                    "  instep replay match.instep --dump --at 300\n"
                    "  instep replay desync-300-seat1.instep --dump --side client\n"};
    options_argument(&parser, "LOG", &wanted.path, true);
    options_text(&parser, "game", "PATH", &wanted.game, "the game's module, unless it is built in");
    content_options_add(&parser, &wanted.content,
                        "a file to compare with the one that the match had; may be repeated");
    options_flag(&parser, "verify", &wanted.verify,
                 "play every frame, check every hash, and repeat a step that failed");
    options_text(&parser, "gdb-script", "FILE", &wanted.gdb_script,
                 "with --verify, under `gdb -ex run -x FILE`: stop where a list overflows");
    options_flag(&parser, "dump", &wanted.dump, "print one state as JSON");
    options_u64(&parser, "at", "TICK", &wanted.tick, 0, LOG_MAX_TICK,
                "the tick to dump (default: the last, or a desync log's bad one)");
    options_choice(&parser, "side", "SIDE", sides, &side,
                   "whose state to dump from a desync log: client, client-before, or server (under "
                   "a relay: majority, or other-side in a tie)");
    options_flag(&parser, "json", &wanted.json, "print the summary as JSON");
    options_parse(&parser, argc, argv);
    wanted.side = side < EVIDENCE_ROLES ? (evidence_role)side : EVIDENCE_SERVER;
    wanted.has_tick = options_given(&parser, "at") != NULL;
    wanted.has_side = options_given(&parser, "side") != NULL;
    return wanted;
}

static int run(int argc, char **argv) {
    const request wanted = parse(argc, argv);
    if ((wanted.has_tick || wanted.has_side) && !wanted.dump) {
        return report_failure(EXIT_USAGE, "--at and --side choose what to dump; add --dump");
    }
    if (wanted.gdb_script && (!wanted.verify || path_exists(wanted.gdb_script))) {
        return report_failure(EXIT_USAGE,
                              "--gdb-script needs --verify, and a FILE that does not exist yet");
    }
    if (wanted.dump && wanted.verify) {
        return report_failure(EXIT_USAGE, "--dump prints a state alone; run --verify by itself");
    }
    opened_log log;
    instep_error error;
    const int status = opened_log_open(&log, wanted.path, wanted.game, &error) == INSTEP_OK
                           ? carry_out(&log, &wanted)
                           : report_error(&error);
    opened_log_close(&log);
    return status;
}

const command replay_command = {"replay", "summarise, verify or dump a log", run};
