from trl import GRPOConfig, GRPOTrainer, TrlParser

(args,) = TrlParser(GRPOConfig).parse_args_and_config()
GRPOTrainer(args=args).train()
