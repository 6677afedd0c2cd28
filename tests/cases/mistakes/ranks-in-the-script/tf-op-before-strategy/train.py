import tensorflow as tf

data = tf.data.Dataset.range(10)
strategy = tf.distribute.MultiWorkerMirroredStrategy(
    cluster_resolver=tf.distribute.cluster_resolver.SlurmClusterResolver()
)
