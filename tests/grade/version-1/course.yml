version: 1
title: Atomics labs
seed: written for the first release
labs:
  00-lost-update: 20
  01: 7.5
overrides:
  ada: {01: 6}
time-limit: 90
memory-limit: 2048
