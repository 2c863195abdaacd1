# Outside the default run. Each part takes every core, so that nothing runs beside it.


rule time_part:
    input:
        code("benchmark/suite", "engines/simulation", "tuning/tune", "learners/sgd", "learners/play"),
    output:
        "results/benchmark/{part}.md",
        "results/benchmark/{part}.csv",
    log:
        "results/logs/benchmark/{part}.log",
    wildcard_constraints:
        part="calls|workflow",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1024  # Snakemake lowers this to the cores that it has
    script:
        "../scripts/benchmark.py"


rule benchmark:
    input:
        collect("results/benchmark/{part}.md", part=["calls", "workflow"]),
