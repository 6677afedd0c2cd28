from trl import GRPOConfig, GRPOTrainer, TrlParser

(arguments,) = TrlParser(GRPOConfig).parse_args_and_config()
GRPOTrainer(args=arguments).train()
