{"pipe_parallel_size": 1, "model_parallel_size": 4, "num_attention_heads": 12, "hidden_size": 768}
