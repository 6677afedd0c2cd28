import tensorflow as tf
from project import data

model = tf.keras.applications.ResNet50()
model.compile("adam", "mse")
model.fit(data)
