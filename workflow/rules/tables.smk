rule tables:
    input:
        code("report/tables"),
        verdicts=VERDICTS,
    output:
        ledger=f"{OUT}/claims.csv",
        tables=directory(f"{OUT}/tables"),
    log:
        f"{OUT}/logs/tables.log",
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../scripts/tables.py"
