version: 1
name: grpo
framework: ray
image: example/verl:1.0
setup: source /env/activate
run: python main.py trainer.nnodes=${{ nodes }} "trainer.logger=[console]" --out "$HOME/$(date +%F)"
nodes: 3
resources: {gpu: 8, cpu: 64, memory: 500Gi}
roles:
  master:
    resources: {gpu: 0, cpu: 8, memory: 32Gi}
timeout: 12h
retries: 1
