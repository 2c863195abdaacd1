# snakemake --profile profiles/slurm --configfile config/large.yaml
# Add your site's values with --default-resources slurm_account=... slurm_partition=...
executor: slurm
jobs: 100
local-cores: 2
latency-wait: 60
