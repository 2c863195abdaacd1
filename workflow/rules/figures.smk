# Each experiment gets the rule draw_<name>, and each figure a target of its own name, such as figure1.

for name, folder in FOLDERS.items():

    rule:
        name:
            f"draw_{name}"
        input:
            code(f"experiments/{name}/draw", "pipeline/drawing"),
            results=f"{folder}/data/{name}.parquet",
            verdicts=f"{folder}/verdicts/{name}.json",
        output:
            figure_files(folder, captions(name)),
        log:
            f"{folder}/logs/figures/{name}.log",
        localrule: True
        conda:
            ENVIRONMENT
        params:
            experiment=name,
            style=RUN.config["style"],
        script:
            "../scripts/draw.py"


for figure in FIGURE_NAMES:

    rule:
        name:
            figure
        input:
            figure_files(OUT, [figure]),
