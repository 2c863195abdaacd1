from ridge_bandits.pipeline.logs import job

with job(snakemake, threads=1):
    from ridge_bandits.benchmark.suite import benchmark

    benchmark(snakemake.wildcards.part, *snakemake.output)
