from ridge_bandits.pipeline.logs import job

with job(snakemake):
    from ridge_bandits.report.gate import require_expected

    require_expected(snakemake.input.verdicts, snakemake.output[0])
