"""Three ways to run SGD: on d-vectors, on the correlation alone, and in leaps."""
