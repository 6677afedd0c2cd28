import os

import tensorflow as tf
from project import describe_cluster

strategy = tf.distribute.MultiWorkerMirroredStrategy()
os.environ["TF_CONFIG"] = describe_cluster()
