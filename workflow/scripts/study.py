from ridge_bandits.pipeline.logs import job

with job(snakemake):
    from ridge_bandits.report.study import write_study

    write_study(snakemake.output[0])
