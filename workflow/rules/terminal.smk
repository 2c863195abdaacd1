# Snakemake's own account still goes to .snakemake/log/, and with --verbose or -n to the terminal.

if workflow.is_main_process and not (workflow.output_settings.verbose or workflow.output_settings.dryrun):
    TERMINAL = Terminal(
        verdicts={
            f"judge_{name}": Product(f"{folder}/verdicts/{name}.json", RECEIPTS[f"judge_{name}"])
            for name, folder in FOLDERS.items()
        },
        pages={
            "page": Product(REPORT, RECEIPTS["page"]),
            "study": Product(f"{STUDY}/report.html", RECEIPTS["study"]),
        },
        planned=lambda: {job.rule.name for job in workflow.dag.jobs},
        claims={claim: name for name in CONFIG.default["experiments"] for claim in claim_ids(name)},
    )
    for handler in logger.handlers:
        if handler.name == "DefaultStreamHandler":
            handler.addFilter(TERMINAL)
    atexit.register(TERMINAL.conclude)
