// Keys that change the simulated link and the frame rate, one notch at a time.
#ifndef CLIENT_WINDOW_PLAY_TUNING_H
#define CLIENT_WINDOW_PLAY_TUNING_H

#include <SDL.h>
#include <instep/link.h>

// Changes `link` if the key is one of the link's, and says whether it was. `backwards` turns the
// cycle of profiles round.
bool tune_link(instep_link *link, SDL_Keycode key, bool backwards);

// The next rate up or down, wrapping at the ends.
uint32_t tune_fps(uint32_t fps, bool down);

#endif
