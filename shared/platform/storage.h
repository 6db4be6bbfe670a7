// Which stores may be used from another thread. A program's own store is always called on the
// thread that updates its server or client, since it was never asked to be safe on any other.
#ifndef PLATFORM_STORAGE_H
#define PLATFORM_STORAGE_H

#include <instep/storage.h>

// True of instep_store_folder and store_for_any_thread.
bool store_suits_any_thread(const instep_store *store);

// The same store, vouched for: it and its sinks may be called from any thread, one at a time, and
// never return INSTEP_ERROR_BUSY. `inner` must outlive the result.
instep_store store_for_any_thread(instep_store *inner);

#endif
