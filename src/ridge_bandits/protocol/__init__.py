"""The ask/tell protocol that learners and rules share, and the files that they are saved in."""
