# Snakemake loads this by itself.
rerun-incomplete: true  # after a kill, redo the jobs that were cut short
keep-going: true  # one failed experiment does not waste the others
scheduler: greedy  # the default solver costs more than it saves on a DAG this small
