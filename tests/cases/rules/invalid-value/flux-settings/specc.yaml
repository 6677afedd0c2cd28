version: 1
clusters:
  both:
    argocd: {repo: "https://git.example.com/ml/jobs.git"}
    flux: {repo: "https://git.example.com/ml/jobs.git"}
  campus:
    type: slurm
    flux: {repo: "https://git.example.com/ml/jobs.git"}
  short:
    flux: {repo: "git@git.example.com:ml/jobs.git"}
  folder:
    flux: {repo: /srv/jobs.git}
  keyless:
    flux: {repo: "ssh://git@git.example.com/ml/jobs.git"}
