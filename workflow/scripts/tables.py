from ridge_bandits.pipeline.logs import job

with job(snakemake):
    from ridge_bandits.report.tables import write_tables

    write_tables(snakemake.input.verdicts, snakemake.output.ledger, snakemake.output.tables)
