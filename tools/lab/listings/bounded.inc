while (next_frame()) {
    double due = now() / STEP;
    if (ticks < (int)due - MAX_STEPS)
        ticks = (int)due - MAX_STEPS;
    while (ticks + 1 <= due) {
        update(STEP);
        ticks++;
    }
    draw_blended(due - ticks);
}
