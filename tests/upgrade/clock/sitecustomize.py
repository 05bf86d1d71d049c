"""Move the clock of every Python process that has this folder on its path by `CLOCK_SHIFT` seconds.

Batteries and sessions expire, so a recorded site has to be opened at the time at which it was recorded.
"""

import os
import time

import time_machine

time_machine.travel(time.time() + float(os.environ["CLOCK_SHIFT"])).start()
# The moved clock starts running only when it is first read.
time.time()
