#!/bin/bash
deepspeed --hostfile hosts fit.py
