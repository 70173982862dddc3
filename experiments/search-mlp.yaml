title: Recipes for ERM and CSG-ind on the MLP
tasks:
  - {name: shifted-mnist, label: 0-1, classes: [0, 1]}
  - {name: shifted-mnist, label: 3-8, classes: [3, 8]}
  - {name: shifted-mnist, label: 4-9, classes: [4, 9]}
  - {name: shifted-mnist, label: 2-7, classes: [2, 7]}
  - {name: shifted-mnist, label: 5-6, classes: [5, 6]}
seeds: 1
first_seed: 100
selection: oracle
set: {batch: 32, steps: 1200, lr: 6e-3, l2: 1e-5, schedule: cosine, average: 0, centering: true, dim_s: 50}
methods:
  - name: erm
    candidates:
      - {centering: false}
      - {centering: false, lr: 3e-3}
      - {centering: false, l2: 1e-4}
      - {centering: false, lr: 3e-3, l2: 1e-4, schedule: constant, average: 0.3}
      - {centering: false, lr: 3e-3, steps: 2400}
      - {}
      - {l2: 1e-4}
      - {l2: 1e-4, dim_s: 8}
      - {l2: 1e-4, lr: 1.2e-2}
      - {l2: 1e-4, steps: 2400}
      - {l2: 1e-4, lr: 3e-3, schedule: constant, average: 0.3}
      - {l2: 1e-4, lr: 3e-3, schedule: constant, average: 0.3, steps: 2400}
  - name: csg-ind
    set: {particles: 1, noise_std: 0.3, elbo_weight: 0.05}
    candidates:
      - {particles: 0, noise_std: 0.03, elbo_weight: 1e-3, centering: false}
      - {particles: 0, noise_std: 0.03, elbo_weight: 1e-3}
      - {particles: 0, elbo_weight: 2e-3, l2: 1e-4}
      - {particles: 0, noise_std: 0.03, elbo_weight: 1e-3, centering: false, lr: 3e-3, schedule: constant, average: 0.3}
      - {}
      - {lr: 1e-2}
      - {elbo_weight: 5e-3}
      - {dim_s: 8}
      - {lr: 4e-3, schedule: constant, average: 0.3}
      - {prior: mixture, prior_std: 0.3}
      - {prior: learned, dim_s: 16, dim_v: 16}
      - {particles: 4, label_weight: 1, steps: 900}
