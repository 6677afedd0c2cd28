import json
import os
import sys

import tensorflow as tf

os.environ["TF_CONFIG"] = json.dumps(
    {"cluster": {"worker": ["localhost:1", "localhost:2"]}, "task": {"type": "worker", "index": int(sys.argv[1])}}
)
strategy = tf.distribute.MultiWorkerMirroredStrategy()
