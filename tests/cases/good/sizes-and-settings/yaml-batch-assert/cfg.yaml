batch_size: 63
