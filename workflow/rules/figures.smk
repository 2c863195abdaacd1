# Each experiment gets the rule draw_<name>, and each figure a target of its own name, such as figure1.

for name in EXPERIMENTS:

    rule:
        name:
            f"draw_{name}"
        input:
            code(f"experiments/{name}/draw", "pipeline/drawing"),
            results=f"{OUT}/data/{name}.parquet",
            verdicts=f"{OUT}/verdicts/{name}.json",
        output:
            figure_files(*captions(name)),
        log:
            f"{OUT}/logs/figures/{name}.log",
        localrule: True
        conda:
            ENVIRONMENT
        params:
            experiment=name,
            style=RUN.config["style"],
        script:
            "../scripts/draw.py"

    for figure in captions(name):

        rule:
            name:
                figure
            input:
                figure_files(figure),
