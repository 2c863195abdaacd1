LEDGER = f"{OUT}/claims.csv"


rule tables:
    input:
        VERDICTS,
        done(*JUDGED),
    output:
        LEDGER,
        directory(f"{OUT}/tables"),
        receipt=receipt("tables", ["report.tables"], after=JUDGED),
    log:
        f"{OUT}/logs/tables.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **calling("report.tables:write_tables", always(VERDICTS, LEDGER, f"{OUT}/tables")),
    shell:
        JOB
