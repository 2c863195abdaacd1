# The exact points, about 100 times further in work. Meant for a cluster: see docs/workflow.md.
name: large

jobs:
  shards: {learning_phase: 24, convex_burn_in: 24, ucb_failure: 64, isotropic_sgd: 8, linear_burn_in: 8,
           burn_in_integral: 16, trap: 16, epochs: 16, direction_search: 16, comparison: 32}
  threads: 4
  mem_mb: 2000
  runtime: 240

learning_phase:
  dims: {exact: [16, 32, 128], leap: [16, 32, 128, 512, 2048, 8192]}
  exact_horizon: 7e7

convex_burn_in:
  powers:
    - {p: 2, c: 0.01, dims: {exact: [16, 64, 256, 640], leap: [16, 64, 256, 640, 4096, 2^14, 2^16, 2^18, 2^20]}}
    - {p: 3, c: 0.03, dims: {exact: [16, 64, 128, 300], leap: [16, 64, 128, 300, 4096, 2^14, 2^16, 2^18, 2^20]}}
    - {p: 5, c: 0.03, dims: {exact: [8, 16, 30], leap: [8, 16, 30, 64, 256, 4096, 2^14, 2^16, 2^18, 2^20]}}

ucb_failure:
  powers:
    - {p: 2, dims: [16, 32, 64, 128, 192], fit_from: 32, horizon: 1}
    - {p: 3, dims: [16, 24, 32, 48, 64, 96], fit_from: 24, horizon: 0.14}

trap:
  horizons: [2e4, 2e5, 2e6, 2e7, 2e8]

epochs:
  lemma_3_1: {dims: [10, 40, 400]}
  lemma_3_2: {dims: [10, 40, 200]}
  lemma_4_1: {dims: [10, 40, 400]}
  lemma_4_2: {dims: [8, 24, 56]}

linear_burn_in:
  dims: {exact: [16, 64, 160], leap: [16, 64, 160, 256, 4096, 2^16, 2^20]}
  printed_dims: {exact: [8, 36], leap: [8, 36, 256, 4096, 2^16, 2^20]}

burn_in_integral:
  dims: {exact: [16, 64], leap: [16, 64, 256, 4096, 2^16, 2^20]}

isotropic_sgd:
  dims: [16, 32, 64, 128, 200]

direction_search:
  dims: [64, 256, 1024, 2048]

comparison:
  dims: [8, 16, 32, 48]
  runs: 128
  regret_runs: 16
  tuning_runs: 48
