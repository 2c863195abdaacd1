"""The problem itself: links, noise, the sphere, schedules and what theory predicts."""
