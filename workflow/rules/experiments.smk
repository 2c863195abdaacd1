# Each experiment gets the rules simulate_<name> and judge_<name>, and gather_<name> if it is sharded.

for name in EXPERIMENTS:
    shards = JOBS["shards"].get(name, 1)
    piece = f"data/{name}" if shards == 1 else f"shards/{name}/{{shard}}-of-{shards}"

    rule:
        name:
            f"simulate_{name}"
        input:
            code(f"experiments/{name}/simulate", "pipeline/simulating"),
            RUN.learner_files if RUN.takes_learners(name) else [],
        output:
            f"{OUT}/{piece}.parquet",
        log:
            f"{OUT}/logs/{piece}.log",
        priority: 10
        conda:
            ENVIRONMENT
        threads: JOBS["threads"]
        resources:
            mem_mb=JOBS["mem_mb"],
            runtime=JOBS["runtime"],
        params:
            experiment=name,
            settings=RUN.settings(name),
            seed=RUN.config["seed"],
            shards=shards,
        script:
            "../scripts/simulate.py"

    if shards > 1:

        rule:
            name:
                f"gather_{name}"
            input:
                [f"{OUT}/{piece.format(shard=shard)}.parquet" for shard in range(shards)],
            output:
                f"{OUT}/data/{name}.parquet",
            log:
                f"{OUT}/logs/data/{name}.log",
            localrule: True
            conda:
                ENVIRONMENT
            script:
                "../scripts/gather.py"

    rule:
        name:
            f"judge_{name}"
        input:
            code(f"experiments/{name}/judge", "pipeline/judging"),
            results=f"{OUT}/data/{name}.parquet",
        output:
            f"{OUT}/verdicts/{name}.json",
        log:
            f"{OUT}/logs/verdicts/{name}.log",
        localrule: True
        conda:
            ENVIRONMENT
        params:
            experiment=name,
            tolerances=RUN.config[name]["tolerances"],
        script:
            "../scripts/judge.py"
