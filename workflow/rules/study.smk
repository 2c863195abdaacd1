# The study's simulation, judging and drawing have the rules that every experiment has.


rule study:
    input:
        code("report/study"),
        TEMPLATES,
        figure_files(STUDY, captions("study")),
        f"{STUDY}/verdicts/study.json",
    output:
        f"{STUDY}/report.html",
        [f"{STUDY}/figures/{figure}.{kind}" for figure in captions("study") for kind in ("csv", "txt")],
    log:
        f"{STUDY}/logs/page.log",
    localrule: True
    conda:
        ENVIRONMENT
    message:
        f"Writing {STUDY}/report.html"
    script:
        "../scripts/study.py"
