# Each experiment gets the rules simulate_<name> and judge_<name>, and gather_<name> if it is sharded.

for name, folder in FOLDERS.items():
    shards = JOBS["shards"].get(name, 1)
    piece = f"data/{name}" if shards == 1 else f"shards/{name}/{{shard}}-of-{shards}"

    rule:
        name:
            f"simulate_{name}"
        input:
            code(f"experiments/{name}/simulate", "pipeline/simulating"),
            RUN.learner_files(name),
        output:
            f"{folder}/{piece}.parquet",
        log:
            f"{folder}/logs/{piece}.log",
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
                [f"{folder}/{piece.format(shard=shard)}.parquet" for shard in range(shards)],
            output:
                f"{folder}/data/{name}.parquet",
            log:
                f"{folder}/logs/data/{name}.log",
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
            results=f"{folder}/data/{name}.parquet",
        output:
            f"{folder}/verdicts/{name}.json",
        log:
            f"{folder}/logs/verdicts/{name}.log",
        localrule: True
        conda:
            ENVIRONMENT
        params:
            experiment=name,
            tolerances=RUN.config[name]["tolerances"],
        script:
            "../scripts/judge.py"
