"""The paper's algorithm: its step, schedules, the controller that follows them, and the step's moments."""
