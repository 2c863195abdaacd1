from ridge_bandits.pipeline.logs import job

with job(snakemake):
    from ridge_bandits.report.gallery import publish

    publish(
        snakemake.params.experiments, snakemake.input.ledger, snakemake.input.figures, snakemake.output[0]
    )
