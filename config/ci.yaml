# The same checks at the smallest scale that still decides them. Keys not given here keep their default.
name: ci

engines:
  leap_against_exact:
    - {link: x^3, d: 20, steps: 20000, eta: 0.004, sigma: 0.5}
    - {link: "max(x - 0.1, 0)", d: 50, steps: 10000, eta: 0.01, sigma: 0.6}

trajectory: {runs: 512}

learning_phase:
  links: [x^3]
  dims: {exact: [16], leap: [16, 256, 8192]}
  exact_horizon: 2e5

convex_burn_in:
  powers:
    - {p: 2, c: 0.01, dims: {exact: [16], leap: [16, 256, 4096, 2^16]}}
    - {p: 3, c: 0.03, dims: {exact: [16, 24], leap: [16, 24, 256, 4096, 2^16]}}
    - {p: 5, c: 0.03, dims: {exact: [7, 8], leap: [7, 8, 256, 4096, 2^16]}}
  runs: {exact: 1024, leap: 1024}

ucb_failure:
  powers:
    - {p: 2, dims: [32, 64, 128], fit_from: 32, horizon: 2}
    - {p: 3, dims: [32, 64, 128], fit_from: 32, horizon: 0.5}
  sweep: {dims: [16, 64], rates: [0.08], runs: 40}
  headline_dims: {2: [32, 64], 3: [32, 64]}
  races: [{p: 2, d: 384, width: 0.8}]
  exact_dims: [16]
  runs: 16
  least_runs: 4
  tie_break_runs: 12

trap:
  horizons: [2e4, 2e5]
  etas: [0.02, 0.04, 0.06, 0.1, 0.3]

one_step:
  links: [x^3, "1/(1 + exp(-2x))", "|x|^1.5"]
  dims: [3, 12, 64]

martingale_sum: {etas: [0.003, 0.16], runs: 150}

optimality:
  dims: {exact: [16], leap: [16, 256, 4096]}
  eta_factors: [1, 2]
  sigma_factors: [1, 2.2]
  runs: 256

epochs:
  lemma_3_1: {dims: [10], mapped_c: [0.3, 3], mapped_C: [0.3, 3]}
  lemma_3_2: {dims: [10], mapped_c: [0.3, 3], mapped_C: [0.03, 0.3]}
  lemma_4_1: {dims: [10], mapped_c: [0.03, 0.3], mapped_C: [10, 40]}
  lemma_4_2: {dims: [8], mapped_c: [0.03, 0.3], mapped_C: [10, 100]}

linear_burn_in:
  dims: {exact: [8], leap: [8, 256, 2^16]}
  printed_dims: {exact: [8], leap: [8, 256, 2^16]}

burn_in_integral:
  convex_links: [x^3, 5(sinh(x) - x)]
  even_links: ["|x|^3"]
  dims: {exact: [12], leap: [12, 256, 2^16]}
  runs: {exact: 1024, leap: 1024}
  noise_runs: 1024

whole_procedure:
  dims: {exact: [8], leap: [8, 256, 2048]}
  test_links: [x^3, x]
  test_dims: [256, 2^20]

nonconvex: {plateau_slopes: [0.01, 0.3]}

isotropic_sgd:
  dims: [24, 48]

phase_transition:
  exact_d: 20
  ball_dims: [256, 2^14]
  ball_runs: 128
  runs: 64

direction_search:
  links: [x^3, "min(x, 0.3) + 0.01 max(x - 0.3, 0)"]
  test_dims: [1024, 2^18]
  dims: [64, 256]

warm_start:
  dims: [8, 48]
  etc_horizons: [1e16, 1e20]
  ucb_horizons: [1e8, 1e9]
  etc_runs: 256
  ucb_runs: 24

trajectory_bound: {links: [x^3], runs: 80}

link_shapes:
  sgd_dims: [4096, 2^16]
  method_dims: [32, 128]
  dent_dims: {exact: [200], leap: [200, 2^20, 2^28]}
  relu_dims: {exact: [200], leap: [200, 1000, 3000]}

stalls:
  dims: [12, 28]
  oracle_runs: 192
  arms_dims: [8, 12]
  ids_dims: [6, 12]
  ids_runs: 24

tuning:
  runs: 30000
  scaling_dims: {exact: [24], leap: [24, 256, 4096]}

comparison:
  links: [x^3]
  dims: [6, 10]
  horizons: [1e5, 1e9]
  runs: 12
  regret_runs: 3
  tuning_runs: 3
