"""The bandit problem: links and their parser, reward laws, the sphere, and how a run is recorded."""
