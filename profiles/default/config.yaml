# Snakemake loads this by itself.
ignore-incomplete: true  # a job that was cut short left no receipt, so it runs again anyway
rerun-triggers: mtime  # receipts cover code and settings
keep-going: true  # one failed experiment does not waste the others
scheduler: greedy  # the default solver costs more than it saves on a DAG this small
