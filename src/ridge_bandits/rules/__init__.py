"""Update rules: a few lines of vector algebra, which run on d-vectors, or traced and compiled at any d."""
