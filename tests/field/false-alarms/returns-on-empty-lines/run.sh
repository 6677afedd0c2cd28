#!/bin/bash

deepspeed fit.py
