#include "platform/windows/win32.h"

#include <instep/system.h>

#include "base/error.h"
#include "platform/os/child.h"
#include "platform/os/files.h"
#include "platform/os/line_pipe.h"
#include "platform/os/windows/endings.h"
#include "platform/os/windows/requests.h"
#include "platform/os/windows/start_texts.h"

enum {
    PIPE_BYTES = 256 * 1024,
    POLL_US = 10000, // a pipe without a name cannot be waited on
    STREAM_COUNT = 3
};

struct child {
    HANDLE job; // closing it, as happens when this process dies, ends all that is in it
    HANDLE process;
    HANDLE ignore_break;
    DWORD id;
    bool ended;
    child_exit how;
    line_pipe streams[2];
};

// Opens the child's input, output and errors, in that order.
static bool open_streams(child *c, HANDLE theirs[STREAM_COUNT]) {
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, .bInheritHandle = TRUE};
    theirs[0] = CreateFileW(L"NUL", GENERIC_READ, SHARE_ALL, &inherited, OPEN_EXISTING, 0, NULL);
    for (size_t i = 0; i < 2; i++) {
        HANDLE ours;
        if (!CreatePipe(&ours, &theirs[1 + i], &inherited, PIPE_BYTES)) {
            return win32_failed();
        }
        c->streams[i].end = (intptr_t)ours;
    }
    return true;
}

static bool open_job(child *c) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    c->job = CreateJobObjectW(NULL, NULL);
    return (c->job && SetInformationJobObject(c->job, JobObjectExtendedLimitInformation, &limits,
                                              sizeof limits)) ||
           win32_failed();
}

// It stays suspended until it is in the job, so that nothing that it starts escapes. In a process
// group of its own it ignores Ctrl-C, but Ctrl-Break goes to every process of a console.
static bool create_process(child *c, const wide_path *path, const child_config *config,
                           STARTUPINFOEXW *start) {
    wchar_t *line = command_line_for_child(config->arguments);
    wchar_t *environment = environment_for_child(config->environment);
    const DWORD flags = CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP | CREATE_UNICODE_ENVIRONMENT |
                        EXTENDED_STARTUPINFO_PRESENT;
    PROCESS_INFORMATION made = {0};
    bool started = line && environment &&
                   (CreateProcessW(path->text, line, NULL, NULL, TRUE, flags, environment, NULL,
                                   &start->StartupInfo, &made) ||
                    win32_failed());
    free(line);
    free(environment);
    if (started) {
        c->process = made.hProcess;
        c->id = made.dwProcessId;
        c->ignore_break =
            CreateEventA(NULL, TRUE, FALSE, request_name_of(c->id, REQUEST_IGNORE_BREAK).text);
        started = AssignProcessToJobObject(c->job, c->process) || win32_failed();
        if (started) {
            ResumeThread(made.hThread);
        }
        CloseHandle(made.hThread);
    }
    return started;
}

// The child inherits its three streams and no other handle.
static bool start_with(child *c, const wide_path *path, const child_config *config,
                       HANDLE theirs[STREAM_COUNT]) {
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    STARTUPINFOEXW start = {.StartupInfo = {.cb = sizeof start,
                                            .dwFlags = STARTF_USESTDHANDLES,
                                            .hStdInput = theirs[0],
                                            .hStdOutput = theirs[1],
                                            .hStdError = theirs[config->merge_errors ? 1 : 2]},
                            .lpAttributeList = malloc(size)};
    bool started = false;
    errno = ENOMEM;
    if (start.lpAttributeList &&
        InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size)) {
        started =
            UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                      theirs, STREAM_COUNT * sizeof *theirs, NULL, NULL) &&
            create_process(c, path, config, &start);
        DeleteProcThreadAttributeList(start.lpAttributeList);
    }
    free(start.lpAttributeList);
    return started;
}

// Returns 0, or the errno that stopped it.
static int spawn(child *c, const char *path, const child_config *config) {
    if (path_is_folder(path)) {
        return EACCES;
    }
    HANDLE theirs[STREAM_COUNT] = {NULL};
    wide_path wide;
    const bool started = win32_path(path, &wide) && open_streams(c, theirs) && open_job(c) &&
                         start_with(c, &wide, config, theirs);
    const int cause = started ? 0 : errno;
    for (size_t i = 0; i < STREAM_COUNT && theirs[i]; i++) {
        file_close((intptr_t)theirs[i]);
    }
    return cause;
}

child *child_start(const child_config *config, instep_error *error) {
    const char *program = config->arguments[0];
    file_path found;
    if (!program_locate(program, &found, error)) {
        return NULL;
    }
    child *c = calloc(1, sizeof *c);
    if (!c) {
        error_no_memory(error);
        return NULL;
    }
    c->streams[CHILD_OUTPUT].end = c->streams[CHILD_ERRORS].end = FILE_NONE;
    const int cause = spawn(c, found.text, config);
    if (cause != 0) {
        child_destroy(c);
        error_set(error, INSTEP_ERROR_FILE, "cannot run %s: %s", program, strerror(cause));
        return NULL;
    }
    return c;
}

void child_destroy(child *c) {
    if (!c) {
        return;
    }
    if (c->process) {
        child_kill(c);
        WaitForSingleObject(c->process, INFINITE);
        CloseHandle(c->process);
    }
    if (c->ignore_break) {
        CloseHandle(c->ignore_break);
    }
    if (c->job) {
        CloseHandle(c->job);
    }
    line_pipe_close(&c->streams[CHILD_OUTPUT]);
    line_pipe_close(&c->streams[CHILD_ERRORS]);
    free(c);
}

static size_t read_some(intptr_t end, char *out, size_t capacity, bool *ended) {
    DWORD waiting = 0, moved = 0;
    *ended = !PeekNamedPipe((HANDLE)end, NULL, 0, NULL, &waiting, NULL) ||
             (waiting > 0 && !ReadFile((HANDLE)end, out, (DWORD)capacity, &moved, NULL));
    return moved;
}

const char *child_read_line(child *c, child_stream stream) {
    return line_pipe_next(&c->streams[stream], read_some);
}

bool child_ended(child *c, child_exit *how) {
    DWORD code = 0;
    if (!c->ended && WaitForSingleObject(c->process, 0) == WAIT_OBJECT_0) {
        GetExitCodeProcess(c->process, &code);
        c->ended = true;
        c->how.signal = signal_of_code(code);
        c->how.status = c->how.signal ? 128 + c->how.signal : code < 255 ? (int)code : 255;
    }
    if (c->ended && how) {
        *how = c->how;
    }
    return c->ended;
}

void children_wait(child *const *children, size_t count, uint64_t timeout_us) {
    HANDLE running[WIN32_MOST_AWAITED];
    size_t used = 0;
    for (size_t i = 0; i < count && used < WIN32_MOST_AWAITED; i++) {
        if (children[i] && !children[i]->ended) {
            running[used++] = children[i]->process;
        }
    }
    win32_wait(running, used, timeout_us < POLL_US ? timeout_us : POLL_US);
}

// Returns false if the child does not listen.
static bool send_request(const child *c, request_kind kind) {
    HANDLE event = OpenEventA(EVENT_MODIFY_STATE, FALSE, request_name_of(c->id, kind).text);
    if (event) {
        SetEvent(event);
        CloseHandle(event);
    }
    return event != NULL;
}

typedef struct closing {
    DWORD process;
    bool found;
} closing;

static BOOL CALLBACK close_if_theirs(HWND window, LPARAM user) {
    closing *wanted = (closing *)user;
    DWORD owner = 0;
    GetWindowThreadProcessId(window, &owner);
    if (owner == wanted->process && IsWindowVisible(window) && window != GetConsoleWindow()) {
        wanted->found |= PostMessageW(window, WM_CLOSE, 0, 0) != 0;
    }
    return TRUE;
}

// A user's own client has its windows closed, which SDL reports as it does SIGTERM.
void child_terminate(child *c) {
    if (c->ended || send_request(c, REQUEST_STOP)) {
        return;
    }
    closing wanted = {.process = c->id};
    EnumWindows(close_if_theirs, (LPARAM)&wanted);
    if (!wanted.found) {
        end_by_signal(c->process, SIGNAL_TERMINATE);
    }
}

void child_nudge(child *c) {
    if (!c->ended) {
        send_request(c, REQUEST_NUDGE);
    }
}

void child_kill(child *c) {
    if (!c->ended) {
        end_by_signal(c->process, SIGNAL_KILL); // in case it never got into the job
        TerminateJobObject(c->job, code_of_signal(SIGNAL_KILL));
    }
}

long child_id(const child *c) {
    return (long)c->id;
}
