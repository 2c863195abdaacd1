rule page:
    input:
        code("report/replication"),
        TEMPLATES,
        FIGURES,
        VERDICTS,
    output:
        f"{OUT}/report.html",
    log:
        f"{OUT}/logs/page.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        tolerances={name: RUN.config[name]["tolerances"] for name in EXPERIMENTS},
    script:
        "../scripts/page.py"


rule run_notebook:
    input:
        code("engines/simulation", "learners/sgd", "learners/play", "evidence/plots"),
        FIGURES,
        ledger=f"{OUT}/claims.csv",
        notebook=f"{ROOT}/notebooks/{{notebook}}.py",
    output:
        f"{OUT}/notebooks/{{notebook}}.ipynb",
    log:
        f"{OUT}/logs/notebooks/{{notebook}}.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        python=sys.executable,  # as a parameter, another spelling of its path would rerun the rule
    params:
        results=subpath(input.ledger, parent=True),
    shell:
        "RIDGE_BANDITS_RESULTS={params.results:q} NUMBA_NUM_THREADS={threads} {resources.python:q} -m jupytext"
        ' --to ipynb --execute --run-path "$PWD" --output {output:q} {input.notebook:q} > {log:q} 2>&1'
        " || (tail -n 5 {log:q} >&2; exit 1)"


# It comes last because Snakemake deletes a failed job's outputs, and the evidence must stay.
rule gate:
    input:
        f"{OUT}/claims.csv",
        f"{OUT}/report.html",
        [f"{OUT}/notebooks/{file.stem}.ipynb" for file in sorted(ROOT.glob("notebooks/*.py"))],
        verdicts=VERDICTS,
    output:
        f"{OUT}/passed.txt",
    log:
        f"{OUT}/logs/gate.log",
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../scripts/gate.py"


if not RUN.overridden:

    # The copies are not outputs: Snakemake would delete committed files, and take them for results.
    rule publish:
        input:
            f"{OUT}/report.html",
            ledger=f"{OUT}/claims.csv",
            figures=FIGURES,
        output:
            f"{OUT}/published.txt",
        log:
            f"{OUT}/logs/publish.log",
        localrule: True
        conda:
            ENVIRONMENT
        params:
            experiments=EXPERIMENTS,
        script:
            "../scripts/publish.py"
