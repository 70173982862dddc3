title: Recipes for PACS on DINOv2
tasks:
  - {name: pacs, label: → P, target: photo, backbone: facebook/dinov2-small}
  - {name: pacs, label: → A, target: art_painting, backbone: facebook/dinov2-small}
  - {name: pacs, label: → C, target: cartoon, backbone: facebook/dinov2-small}
  - {name: pacs, label: → S, target: sketch, backbone: facebook/dinov2-small}
seeds: 1
first_seed: 100
selection: oracle
set: {lr: 3e-3, l2: 0, steps: 400}
methods:
  - name: erm
    set: {width: 1}
    candidates:
      - {}
      - {lr: 1e-3}
      - {lr: 3e-4}
      - {l2: 1e-2}
      - {l2: 3e-2}
      - {lr: 1e-3, l2: 1e-2}
      - {lr: 1e-3, width: 2}
      - {lr: 1e-3, width: 4}
      - {lr: 1e-3, steps: 800}
      - {lr: 1e-3, steps: 800, width: 2}
      - {lr: 1e-3, batch: 128, width: 2}
  - name: csg-ind
    set: {elbo_weight: 0.03, noise_std: 0.7, width: 1}
    candidates:
      - {}
      - {lr: 1e-3}
      - {elbo_weight: 0.01}
      - {elbo_weight: 0.1}
      - {elbo_weight: 0.01, l2: 1e-2}
      - {prior: mixture}
      - {lr: 1e-3, elbo_weight: 3e-3}
      - {lr: 1e-3, width: 2}
      - {lr: 1e-3, width: 2, noise_std: 1.5}
      - {lr: 1e-3, width: 2, posterior_std: 0.3, elbo_weight: 0.01}
      - {lr: 1e-3, width: 2, steps: 800, prior: mixture, prior_std: 0.3}
  - name: csg-da
    set: {elbo_weight: 0.03, target_weight: 0.03, prior_std: 1, dim_s: 32, source_lr: 3e-3, source_steps: 400, width: 1}
    candidates:
      - {}
      - {dim_s: 8}
      - {target_weight: 0.1}
      - {elbo_weight: 3e-3, target_weight: 3e-3}
      - {prior_std: 0.3}
      - {dim_s: 8, prior_std: 0.3, elbo_weight: 0.01, target_weight: 0.01}
      - {target_weight: 0.1, prior_std: 0.3}
      - {target_weight: 0.3, prior_std: 0.3}
      - {target_weight: 0.1, prior_std: 0.3, steps: 1200}
      - {target_weight: 0.1, prior_std: 0.3, width: 2, dim_s: 64}
  - name: ct
    set: {r_noise: 0.5}
    candidates:
      - {}
      - {lr: 1e-3}
      - {lr: 1e-3, r_noise: 1}
