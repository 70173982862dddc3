title: Colored MNIST, with other representations
note: >-
  Recipes were chosen on validation digits under the same shifts. Only SimCLR uses colour augmentation.
  The patch VAE is ours, not the paper's.
tasks: [colored-mnist]
seeds: 2
methods:
  - {name: ct, label: "do(X), patch VAE (ours) without contrast", set: &colours {representation: patch-vae, contrast: false, kl_weight: 0.3, rep_steps: 2500}}
  - {name: ct-control, label: "No x′, patch VAE (ours) without contrast", set: *colours}
  - {name: ct, set: {representation: simclr}}
  - {name: ct-control, set: {representation: simclr}}
