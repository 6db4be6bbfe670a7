// `instep report`: one web page about a match.
#include "tools/instep/command.h"

#include <stdlib.h>

#include "cli/output.h"
#include "platform/os/files.h"
#include "platform/os/streams.h"
#include "tools/instep/report/page.h"

#define LOGS_FOLDER "instep-logs"
#define LOG_SUFFIX ".instep"

static bool has_suffix(const char *text, const char *suffix) {
    return strlen(text) >= strlen(suffix) &&
           strcmp(text + strlen(text) - strlen(suffix), suffix) == 0;
}

// The folders' names start with the time, so the last that holds a match is the newest.
static void note_folder(void *newest, const char *name) {
    static const char *const logs[] = {MATCH_LOG_NAME, "server/" MATCH_LOG_NAME};
    file_path folder, log;
    for (size_t i = 0; i < sizeof logs / sizeof logs[0]; i++) {
        if (path_join(&folder, LOGS_FOLDER, name, NULL) == INSTEP_OK &&
            path_join(&log, folder.text, logs[i], NULL) == INSTEP_OK && path_exists(log.text)) {
            *(file_path *)newest = folder;
        }
    }
}

// report.html in a launch's folder, and otherwise the log's own name with .html.
static instep_status default_output(const story *s, file_path *path, instep_error *error) {
    if (s->launch_folder.text[0]) {
        return path_join(path, s->launch_folder.text, "report.html", error);
    }
    const char *log = s->log.path.text;
    const size_t stem = strlen(log) - (has_suffix(log, LOG_SUFFIX) ? strlen(LOG_SUFFIX) : 0);
    if ((size_t)snprintf(path->text, sizeof path->text, "%.*s.html", (int)stem, log) >=
        sizeof path->text) {
        return error_set(error, INSTEP_ERROR_FILE, "the log's path is too long; give --output");
    }
    return INSTEP_OK;
}

static instep_status write_page(const story *s, const char *output, instep_error *error) {
    file_path usual;
    if (!output && default_output(s, &usual, error) != INSTEP_OK) {
        return error->status;
    }
    const char *path = output ? output : usual.text;
    if (has_suffix(path, LOG_SUFFIX) || strcmp(path, s->log.path.text) == 0) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "--output %s would replace a log; name it FILE.html", path);
    }
    file_draft *draft = file_draft_open(path, error);
    if (!draft) {
        return error->status;
    }
    const int diverted = output_divert();
    page_write(file_draft_stream(draft), s);
    output_restore(diverted);
    if (file_draft_commit(draft, error) != INSTEP_OK) {
        return error->status;
    }
    if (strcmp(path, "/dev/stdout") != 0) {
        report_line("Verdict: %s.", s->verdict.words);
        report_line("wrote %s", path);
    }
    return INSTEP_OK;
}

static int run(int argc, char **argv) {
    const char *path = NULL, *game = NULL, *output = NULL;
    options parser = {
        .program = "instep report",
        .usage = "[DIR|LOG] [OPTION...]",
        .about =
            "Makes one web page about a match, for someone who has nothing installed: what\n"
            "happened to whom and when, each player's link, and each desync. Give the folder of\n"
            "a launch, or one log; the default is the newest folder under instep-logs.",
        .examples = "  instep report                                  the last match played here\n"
                    "  instep report instep-logs/20260301-180411-launch\n"
                    "  instep report match.instep --game ./pong.so --output friday.html\n"};
    options_argument(&parser, "DIR|LOG", &path, false);
    options_text(&parser, "game", "PATH", &game, "the game's module, unless it is built in");
    options_text(&parser, "output", "FILE.html", &output,
                 "where to write (default: beside the logs)");
    options_parse(&parser, argc, argv);
    file_path newest = {""};
    if (!path) {
        folder_list(LOGS_FOLDER, note_folder, &newest, NULL);
        if (!newest.text[0]) {
            return report_failure(EXIT_USAGE, "there is no match under " LOGS_FOLDER
                                              "; give a folder or a log");
        }
        path = newest.text;
    }
    story *s = or_out_of_memory(calloc(1, sizeof *s));
    instep_error error;
    int status = EXIT_FINE;
    const int diverted = output_divert();
    const instep_status opened = story_open(s, path, game, &error);
    output_restore(diverted);
    if (opened != INSTEP_OK || write_page(s, output, &error) != INSTEP_OK) {
        status = report_error(&error);
    } else if (s->log.damage.status != INSTEP_OK) {
        status = report_failure(EXIT_USAGE, "%s: %s; the page shows the rest", s->log.path.text,
                                s->log.damage.message);
    }
    story_close(s);
    free(s);
    return status;
}

const command report_command = {"report", "make a web page of what happened in a match", run};
