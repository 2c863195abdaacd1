from ridge_bandits.pipeline.logs import job

with job(snakemake):
    from ridge_bandits.report.replication import write_report

    write_report(snakemake.params.tolerances, snakemake.output[0])
