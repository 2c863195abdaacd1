# The default run. config/README.md explains the keys and how to override them.
name: default
seed: 0
experiments:
  - engines
  - trajectory
  - learning_phase
  - convex_burn_in
  - ucb_failure
  - trap
  - one_step
  - martingale_sum
  - optimality
  - epochs
  - linear_burn_in
  - burn_in_integral
  - whole_procedure
  - population_loss
  - nonconvex
  - isotropic_sgd
  - sphere_lemmas
  - phase_transition
  - direction_search
  - warm_start
  - trajectory_bound
  - link_shapes
  - stalls
  - tuning
  - comparison

learners: {}  # your own, as  name: "file.py:Class"
style: {width: 6.8, font: DejaVu Sans, font_size: 9}  # inches, and points
jobs: {shards: {study: 2, ucb_failure: 4, comparison: 3}, threads: 1, mem_mb: 1000, runtime: 30}  # runtime is in minutes

# What the `study` target studies.
link: x^3
dims: [8, 16, 32]
noise: 1

# One block per experiment. Its `tolerances` reach only the judge, so editing them simulates nothing again.

engines:
  runs: 8000
  exact_against_full:
    - {link: x^3, d: 3, steps: 200, eta: 0.1, sigma: 0.5}
    - {link: x^2, d: 4, steps: 200, eta: 0.1, sigma: 0.7}
    - {link: tanh(2x), d: 8, steps: 300, eta: 0.3, sigma: 0.8}
    - {link: "max(x - 0.1, 0)", d: 5, steps: 200, eta: 0.2, sigma: 0.6}
    - {link: x^3, d: 20, steps: 600, eta: 0.05, sigma: 0.7}
  leap_against_exact:
    - {link: x^3, d: 20, steps: 40000, eta: 0.004, sigma: 0.5}
    - {link: x^2, d: 3, steps: 4000, eta: 0.005, sigma: 0.5}
    - {link: tanh(2x), d: 100, steps: 20000, eta: 0.01, sigma: 0.8}
    - {link: "max(x - 0.1, 0)", d: 50, steps: 20000, eta: 0.01, sigma: 0.6}
  control_eta_factor: 1.5
  tolerances:
    distance: 0.07  # sampling alone gives up to 0.05 at 8000 runs; a 50% error in η gives several times that

trajectory:
  link: x^3
  d: 20
  eta: 0.002
  sigma_before: 0.5
  sigma_after: 0.2
  switch_at: 0.7
  horizon: 1e5
  runs: 2048
  runs_drawn: 100
  control_eta_factor: 0.1
  tolerances:  # the paper gives no number: this is our reading of "consistently delivers strong performance"
    final_m: 0.9
    share_of_runs: 0.9

learning_phase:
  links: [x^3, x, "|x|^3"]
  dims: {exact: [16, 32], leap: [16, 32, 128, 512, 2048, 8192]}
  runs: 256
  exact_horizon: 1e6
  leap_horizon: 1e14
  tolerances:
    exponent_in_t: 0.05  # a tenth of the way to the other schedule's exponent
    exponent_in_d: 0.1  # likewise
    fit_from_t: 1e7  # the warm start is worth up to 200 d² pulls, and must be forgotten
    engines_agree: 0.25  # moves an exponent fitted over three decades by 0.03 at most

convex_burn_in:
  powers:
    - {p: 2, c: 0.01, dims: {exact: [16, 32, 64], leap: &to_a_million [16, 32, 64, 256, 1024, 4096, 2^14, 2^16, 2^18, 2^20]}}
    - {p: 3, c: 0.03, dims: {exact: [16, 32, 64], leap: *to_a_million}}
    - {p: 5, c: 0.03, dims: {exact: [8, 12], leap: [8, 12, 32, 64, 256, 1024, 4096, 2^14, 2^16, 2^18, 2^20]}}
  C: 10
  iota: 1
  level: 0.5
  runs: {exact: 384, leap: 1024}
  tolerances:
    <<: &sweep
      exponent: 0.1  # a tenth of the way to the next power of d
      fit_from: 256  # below this the target m = 0.5 is only a few times the start, 1/√d
      engines_agree: 0.25  # moves an exponent fitted over three decades by 0.03 at most
    share_of_runs: 0.9  # a median says little of a schedule that often fails

ucb_failure:
  powers:  # `horizon` times d^(p+1) censors a run. Below d = 32, m = 0.5 is under three times a guess's 1/√d.
    - {p: 2, dims: [16, 32, 64, 128, 256], fit_from: 32, horizon: 2}
    - {p: 3, dims: [16, 32, 64, 128, 256], fit_from: 32, horizon: 0.5}
  sweep: {dims: [16, 32, 64], widths: [1, 1.5, 2.2, 3.3], rates: [0.01, 0.02, 0.04, 0.08], runs: 48}  # runs at its largest d
  width: 2.2  # UCB's β/d: the narrowest in the sweep that is valid at its largest d
  rate: 0.08  # the c of SGD's schedule: the fastest in the sweep that is valid
  headline_dims: {2: &to_512 [16, 32, 64, 128, 256, 512], 3: *to_512}  # by p. There UCB has the next width down
  races: [{p: 2, d: 512, width: 0.8}]  # where SGD meets a UCB that is too narrow to be valid. At this d, 1 nearly is
  diversities: [4, 16]  # the settings of least squares
  baselines_up_to: {2: 256, 3: 128}  # the largest d for least squares and the adversary, by p
  exact_dims: [16, 32]  # where SGD's leap runs are held to exact ones
  level: 0.5
  runs: 32  # played runs fall as 1/d beyond d = 64, down to `least_runs`
  least_runs: 6
  baseline_runs: 128
  tie_break_runs: 16
  sgd_runs: 512
  tolerances:
    exponent: 0.25  # halfway to the rivals, the exponent ± 1/2
    coverage: 0.9  # a constant is valid if this share of runs keep its promise
    engines_agree: 0.25  # less than the margin of the race
    race_would_settle: ""  # if the race is expected to be inconclusive, the scale that would decide it

trap:
  link: &counterexample "Piecewise((0, x <= 0), (-x, x <= 1/3), (x - 2/3, True))"
  control_link: x
  d: 20
  sigma: 0.1
  m1: 0.1
  ceiling: 0.2
  delta: 0.05
  c: 0.3
  horizons: [2e3, 2e4, 2e5, 2e6]
  etas: [0.02, 0.03, 0.04, 0.05, 0.06, 0.08, 0.1, 0.14, 0.2, 0.3]
  runs: 512
  tolerances: {}

one_step:
  links: [x^3, x, "1/(1 + exp(-2x))", "|x|^1.5", "(exp(2x) - 1)/7", tanh(3x), *counterexample]
  dims: [3, 8, 24, 64]
  sigmas: [0.3, 0.7]
  correlations: [0.05, 0.5, 0.95]
  noises: [gaussian, rademacher, uniform]
  eta: 0.01
  delta: 0.01
  batches: 10
  steps_per_batch: 2000
  tolerances:
    identity: 0.05  # writing d for d - 2 errs by 9% even at d = 24
    drift_constant: 0.5  # the proof gives d/(2(d - 1))
    spread_of_psi1: 4  # the residual is the noise plus up to 2, and the law of X changes with d
    normalisation_constant: 3  # the proof gives (2 + √(2 log(2/δ)))² / (2 log(1/δ))

martingale_sum:
  link: x^3
  d: 3
  etas: [0.0003, 0.003, 0.03, 0.1, 0.16]  # the lemma allows up to 1/(C_se·γ₂), about 1/6
  steps: 30000
  runs: 200
  delta: 0.05
  tolerances:
    constant: 2  # C_se is about 2, and Brownian motion needs C_mt below 1

optimality:
  link: x^3
  dims: {exact: [16], leap: [16, 64, 256, 1024, 4096]}
  eta_factors: [0.5, 1, 2]
  sigma_factors: [0.6, 1, 1.6, 2.2]
  runs: 128
  tolerances: *sweep

epochs:
  lemma_3_1: {link: x^3, dims: [10, 20, 40], c: 0.2, C: 4, mapped_c: [0.1, 0.3, 1, 3], mapped_C: [0.3, 1, 3, 10]}
  lemma_3_2: {link: x^3, dims: [10, 20], c: 0.2, C: 0.4, mapped_c: [0.1, 0.3, 1, 3], mapped_C: [0.03, 0.1, 0.3, 1]}
  lemma_4_1: {link: x, dims: [10, 20, 40], c: 0.02, C: 60, mapped_c: [0.01, 0.03, 0.1, 0.3], mapped_C: [10, 20, 40, 80]}
  lemma_4_2: {link: x^3, dims: [8, 12], c: 0.01, C: 200, mapped_c: [0.01, 0.03, 0.1, 0.3], mapped_C: [3, 10, 30, 100]}
  epsilon: 0.025
  iota: 1
  runs: 256
  mapped_runs: 128
  control_shortening: 20
  tolerances:
    share_of_runs: 0.95  # our reading of "with high probability"

linear_burn_in:
  links: [x, "1/(1 + exp(-2x))"]
  dims: {exact: [8, 16], leap: &sparse_to_a_million [8, 16, 64, 256, 4096, 2^16, 2^20]}
  printed_dims: {exact: [8], leap: *sparse_to_a_million}
  c: 0.03
  C: 2000
  runs: {exact: 128, leap: 256}
  tolerances: *sweep

burn_in_integral:
  convex_links: [x^3, (x^3 + x^5)/2, 5(sinh(x) - x), "(exp(2x) - 1)/7", "max(x, 0)^2.5"]
  even_links: ["|x|^3", "|x|^1.5", x^4]
  dims: {exact: [12, 16], leap: [12, 16, 64, 256, 4096, 2^16, 2^20]}
  c: 0.02
  C: 10
  level: 0.5
  runs: {exact: 512, leap: 1024}
  noise_runs: 4096
  tolerances:
    <<: *sweep
    noise_ratio: 0.15  # the laws have equal variance, so only their higher moments can differ

whole_procedure:
  link: x^3
  dims: {exact: [8], leap: [8, 32, 256, 2048, 2^14]}
  runs: 256
  compared_runs: 1536  # where both engines run
  test_links: [x^3, x, x^5, "(exp(2x) - 1)/7"]
  test_dims: [16, 256, 4096, 2^16, 2^20]
  test_error: 0.05
  test_batches: 10
  candidates_per_batch: 20000
  tolerances: *sweep

population_loss:
  link: *counterexample
  turning_point: 0.3333333333
  control_link: x
  d: 200
  m: 0.1
  sigmas: [0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.92, 0.93, 0.935, 0.94, 0.945, 0.95, 0.96, 0.98]
  sigmas_drawn: [0.3, 0.9, 0.97]
  monotone_links: [x, x^3, x^5, tanh(3x), "max(x - 0.1, 0)"]
  powers: [1, 3, 5]
  dims: [64, 1024, 2^14, 2^18]
  batches: 20
  draws_per_batch: 20000
  tolerances:
    sigma: 0.01  # twice the spacing of the grid of σ
    exponent: 0.1  # a tenth of the way to the next power of d

nonconvex:
  link: min(x, 0.1) + SLOPE*min(max(x - 0.1, 0), 0.6) + max(x - 0.7, 0)
  plateau_slopes: [0.003, 0.01, 0.03, 0.1, 0.3]
  d: 2^14
  exact_d: 100
  level: 0.5
  runs: 1024
  tolerances:
    engines_agree: 0.25

isotropic_sgd:
  p: 3
  dims: [8, 16, 24, 32, 48, 64]
  rates: [0.1]
  horizon: 1  # times d^(p+1); later runs are censored
  level: 0.5
  runs: 256
  tolerances:
    exponent: 0.5  # d spans less than a decade, so we ask only that the exponent is nearer p + 1 than p
    fit_from: 24

sphere_lemmas:
  functions: [x^3, tanh(3x), exp(x), "max(x, 0)"]
  dims: [3, 5, 10]
  batches: 40
  draws_per_batch: 20000
  tolerances:
    stein: 0.02  # writing d for d - 1 errs by 10% at d = 10

phase_transition:
  p: 3
  d: 2^18
  exact_d: 24
  ball_dims: [256, 2048, 2^14]
  runs: 256
  ball_runs: 64
  tolerances:
    exponent: 0.1  # a fifth of the way to the next phase's exponent
    engines_agree: 0.25

direction_search:
  links: [x^3, x, "min(x, 0.3) + 0.01 max(x - 0.3, 0)", tanh(2x)^3]
  kappa1: 0.4
  kappa2: 0.01  # the recursive test then starts at the fifth direction; at 0.2 it would wait for d > 328
  delta: 0.05
  test_dims: [1024, 2^14, 2^18]
  test_trials: 10000
  dims: [64, 128, 256, 512]
  batch_factor: 0.5  # near the smallest that meets the error rates, which `talk.certify` measures
  runs: 32
  tolerances:
    test_exponent: 0.1  # a tenth of the way to the next power of d
    search_exponent: 0.5  # d spans less than a decade; halfway to the next power of d

warm_start:
  links: [x^3, x]
  m1: 0.98
  dims: [8, 16, 32, 64]
  etc_horizons: [1e16, 1e18, 1e20]
  ucb_horizons: [1e8, 1e9, 1e10]
  ucb_cap: 0.8
  etc_runs: 64
  ucb_runs: 24
  tolerances:
    exponent: 0.15  # the control's exponent is 0.25 away
    slope_factor: 0.3  # leaving out f'(1)² would give a factor 9; the probes see f' a little below 1

trajectory_bound:
  links: [x^3, x^2]
  lopsided_link: Piecewise((x, x < 0), (x^3, True))
  d: 1024
  c: 2
  delta: 0.001
  looks: 100
  runs: 128
  tolerances: {}

link_shapes:
  sgd_powers: {0.5: 1024, 1: 256, 1.5: 128, 2: 64}  # each with the d at which leap is held to exact
  sgd_dims: [4096, 2^16, 2^20]
  method_powers: [3, 4]
  method_dims: [32, 64, 128]
  method_epsilons: [0.05, 0.125]
  method_runs: 256
  dented_early: Piecewise((100x^3, |x| < 0.1), (x, True))
  dented_late: Piecewise((0.8 + 100(x - 0.8)^3, |x - 0.8| < 0.1), (x, True))
  dent_dims: {exact: [200], leap: [200, 4096, 2^16, 2^20, 2^24, 2^28]}
  relu_threshold: 0.1
  relu_dims: {exact: [200], leap: [200, 500, 1000, 2000, 3000]}
  runs: 256
  tolerances:
    exponent: 0.1  # a tenth of the way to the next power of d
    method_exponent: 0.5  # d spans less than a decade, so we ask only that the exponent is nearest to p
    relu_rate: 0.3  # a cubic grows at a third of that rate over the same d
    fit_from: 4096
    dent_fit_from: 2^20  # the dent's d³/10^4 passes d² only near d = 10^4
    relu_fit_from: 1000
    engines_agree: 0.25

stalls:
  link: x^3
  dims: [12, 16, 24, 32]
  oracle_runs: 96
  allowance: 1
  arms_dims: [8, 12, 16, 24]
  arms_runs: 96
  ids_dims: [8, 12, 16, 24, 32]
  ids_particles: 256
  ids_runs: 64
  tolerances:
    exponent: 0.5  # halfway to SGD, as d spans less than a decade

tuning:
  link: x^3
  d: 20
  target: 0.9
  confidence: 0.95
  adaptive_pulls: 24000
  runs: 50000
  scaling_links: {x^3: 3, "1/(1 + exp(-x))": 2, x^4: 4}  # each with its burn-in exponent
  scaling_dims: {exact: [32], leap: [32, 256, 1024, 4096]}
  scaling_runs: 1024
  tolerances:
    <<: *sweep
    share_of_runs: 0.005  # the tuner aims only just above the confidence, and 50,000 runs resolve ±0.002
    speedup: 8

comparison:
  links: [x^3, x^2]
  dims: [8, 16, 32, 64, 128]
  noise: 1
  <<: &contest
    level: 0.5
    horizons: [1e5, 1e12]  # regret is reported at each
    runs: 32  # for burn-in
    all_runs_up_to: 16  # beyond this d, the built-in learners' runs fall as 1/d, down to a quarter
    regret_runs: 6
    regret_up_to: 32  # the largest d at which regret is measured too
    rounds: 30000  # a run is censored after this many batches
    own_runs: 16  # these two are for your own learners, which may ask for one pull at a time
    own_rounds: 100000
  tuning_runs: 12  # for each of a learner's six candidate constants; 0 tunes nothing
  tolerances: {}

study:
  <<: *contest
  runs: 24
  all_runs_up_to: 4096
  regret_up_to: 4096
  rounds: 20000
  tuning_runs: 0
  target: 0.9
  confidence: 0.95
  tolerances: {}
