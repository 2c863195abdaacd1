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

ucb_failure:  # too small a d for the exponent: check that it is at least p + 1/2, and that UCB falls behind SGD
  powers:
    - {p: 2, dims: [8, 16, 32], fit_from: 8, horizon: 1}
    - {p: 3, dims: [8, 16, 32], fit_from: 8, horizon: 0.2}
  runs: 64
  baseline_runs: 64
  tolerances: {two_sided: false}

trap:
  horizons: [2e4, 2e5]
  etas: [0.02, 0.04, 0.06, 0.1, 0.3]
