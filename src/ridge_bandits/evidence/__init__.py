"""What every experiment is built from: settings, statistics, verdicts and plots."""
