import tensorflow as tf
from project import data

strategy = tf.distribute.MirroredStrategy()
if True:
    model = tf.keras.applications.ResNet50()
    model.compile("adam", "mse")
model.fit(data)
