version: 1
clusters:
  prod:
    argocd: {repo: "https://git.example.com/ml/jobs.git"}
