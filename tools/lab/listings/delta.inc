while (next_frame()) {
    double time = now();
    update(time - last); // any length
    last = time;
    draw();
}
