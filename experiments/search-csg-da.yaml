title: Recipes for CSG-DA
tasks: [shifted-mnist]
seeds: 2
first_seed: 100
selection: oracle
methods:
  - name: csg-da
    set: {steps: 800, lr: 3e-3, target_weight: 0.05}
    candidates:
      - {}
      - {prior: fixed, prior_std: 0.5}
      - {steps: 1600}
      - {lr: 6e-3}
      - {target_weight: 0.15}
      - {lr: 6e-3, target_weight: 0.15}
      - {lr: 6e-3, target_weight: 0.5}
      - {lr: 1e-2, target_weight: 0.15, steps: 1600}
