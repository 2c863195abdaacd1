# Each claim's id is a target, such as prop5.1.trapped. The terminal prints its verdict.

for name in EXPERIMENTS:
    for claim in claim_ids(name):

        rule:
            name:
                claim
            input:
                f"{OUT}/verdicts/{name}.json",
                done(f"judge_{name}"),
