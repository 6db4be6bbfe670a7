// The main function of a worker process. worker.h is the side of the process that starts it.
#ifndef TOOLS_INSTEP_SYNCTEST_WORKER_MAIN_H
#define TOOLS_INSTEP_SYNCTEST_WORKER_MAIN_H

// Runs `instep synctest --worker FOLDER ROLE GAME`, given the last three words.
int worker_main(char *const *words);

#endif
