from trl import GRPOConfig, TrlParser

from trainers import VideoGRPOTrainer

(arguments,) = TrlParser(GRPOConfig).parse_args_and_config()
VideoGRPOTrainer(args=arguments).train()
