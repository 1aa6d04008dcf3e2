"""Calls for a worker to make."""

import os
import time


def where_and_when(_body):
    start = time.time()
    time.sleep(0.3)
    return os.getpid(), start, time.time()
