#!/bin/bash
python cluster.py
python devices.py
python in_time.py
