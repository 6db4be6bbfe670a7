while (next_frame()) {
    double due = now() / STEP;
    while (ticks + 1 <= due) {
        update(STEP); // until caught up
        ticks++;
    }
    draw_blended(due - ticks);
}
