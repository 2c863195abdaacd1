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

learners: {}  # your own, as  name: "file.py:Class"
style: {width: 6.8, font: DejaVu Sans, font_size: 9}  # inches, and points
jobs: {shards: {}, threads: 1, mem_mb: 1000, runtime: 30}  # runtime is in minutes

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
  powers:  # `horizon` times d^(p+1) censors a run. Medians stay below it, and UCB's cost grows as its square.
    - {p: 2, dims: [8, 16, 24, 32, 48, 64], fit_from: 24, horizon: 1}
    - {p: 3, dims: [8, 16, 24, 32, 48], fit_from: 24, horizon: 0.14}
  width: 4
  level: 0.5
  runs: 256
  baseline_runs: 96
  sgd_runs: 512
  tolerances:
    exponent: 0.5  # d spans less than a decade, so we ask only that the exponent is nearer p + 1 than p
    two_sided: true  # false accepts any larger exponent too, which is what very small d shows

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
