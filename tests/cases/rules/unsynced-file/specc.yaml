version: 1
clusters:
  prod:
    flux: {repo: "https://git.example.com/ml/jobs.git"}
