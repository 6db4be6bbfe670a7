while (next_frame()) {
    double due = now() / STEP;
    if (ticks + 1 <= due) {
        update(STEP); // once at most
        ticks = (int)due; // lose time
    }
    draw();
}
