version: 1
name: ssh-without-secret
framework: plain
image: example.com/train:1
run: python train.py
resources: {cpu: 1, memory: 1Gi}
git:
  repo: git@git.example.com:ml/trainer.git
  commit: 4f1c0e7b9a2d5c6e8f30b1a4d7c9e2f5a8b0c3d6
