from ridge_bandits.pipeline.logs import job

with job(snakemake):
    from ridge_bandits.pipeline.judging import judge

    judge(
        snakemake.params.experiment, snakemake.params.tolerances, snakemake.input.results, snakemake.output[0]
    )
