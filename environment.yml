# The versions are pinned in pyproject.toml. Snakemake is not on conda-forge, so pip installs everything.
name: ridge-bandits
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - --editable .[dev]
