from ridge_bandits.pipeline.logs import job

with job(snakemake):
    from ridge_bandits.pipeline.simulating import simulate

    given, shard = snakemake.params, int(snakemake.wildcards.get("shard", 0))
    simulate(given.experiment, given.settings, given.seed, snakemake.output[0], shard, given.shards)
