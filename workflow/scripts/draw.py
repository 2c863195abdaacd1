from ridge_bandits.pipeline.logs import job

with job(snakemake):
    from ridge_bandits.pipeline.drawing import draw

    given, files = snakemake.params, snakemake.input
    draw(given.experiment, given.style, files.results, files.verdicts, snakemake.output)
