"""lecturenets beside pgmpy and pyAgrum: `python -m benchmarks.peers`."""
