from ridge_bandits.pipeline.logs import job

with job(snakemake):
    from ridge_bandits.pipeline.simulating import gather

    gather(snakemake.input, snakemake.output[0])
