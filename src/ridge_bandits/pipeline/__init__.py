"""What the Snakemake rules call: the config, the jobs and the command line."""
