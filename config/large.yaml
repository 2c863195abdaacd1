# UCB and the exact engine at larger d, with more runs. Allow over an hour on 2 cores, or use a cluster.
name: large

jobs:
  shards: {ucb_failure: 13, tie_breaks: 8, comparison: 7, trap: 2}
  runtime: 60

ucb_failure:
  powers:
    - {p: 2, dims: [16, 32, 64, 128, 256, 512], fit_from: 32, horizon: 2}
    - {p: 3, dims: [16, 32, 64, 128, 256, 512], fit_from: 32, horizon: 0.5}
  sweep: {runs: 128}
  headline_dims: {2: [16, 32, 64, 128, 256, 512, 1024], 3: [16, 32, 64, 128, 256, 512, 768]}
  races: [{p: 2, d: 512, width: 1}, {p: 3, d: 768, width: 1}]
  diversities: [4, 16, 64]
  baselines_up_to: {2: 512, 3: 256}
  runs: 96
  least_runs: 8
  baseline_runs: 192
  tie_break_runs: 32
  sgd_runs: 1024
  tolerances:  # on x³ at d = 768 a width of 1 may be valid, and SGD's lead over it is too small to go narrower
    race_would_settle: a race on x³ at d = 1536 or more, against a width of 0.7

tie_breaks:
  dims: [12, 32, 64, 128, 256]
  sampled_up_to: 128
  runs: 8

learning_phase:
  dims: {exact: [16, 32, 128], leap: [16, 32, 128, 512, 2048, 8192]}
  exact_horizon: 1e7

convex_burn_in:
  powers:
    - {p: 2, c: 0.01, dims: {exact: [16, 64], leap: &to_a_million [16, 64, 256, 4096, 2^14, 2^16, 2^18, 2^20]}}
    - {p: 3, c: 0.01, dims: {exact: [16, 64], leap: *to_a_million}}
    - {p: 5, c: 0.01, dims: {exact: [8, 16], leap: [8, 16, 64, 256, 4096, 2^14, 2^16, 2^18, 2^20]}}

trap:
  horizons: [2e4, 2e5, 2e6, 2e7]

linear_burn_in:
  dims: {exact: [16, 64], leap: [16, 64, 256, 4096, 2^16, 2^20]}

burn_in_integral:
  dims: {exact: [16, 24], leap: [16, 24, 256, 4096, 2^16, 2^20]}

isotropic_sgd:
  runs: 512

stalls:
  arms_dims: [12, 16, 24, 32, 48]

comparison:
  dims: [8, 16, 32, 64, 128, 256]
  all_runs_up_to: 32
  regret_up_to: 64
  rounds: 60000
