import os
import subprocess
import sys

CALLER = """
from callee import STEP, scaled
from inkwise.geometry.compiled import compiled

@compiled
def loop(x):
    return scaled(x) + STEP

print(loop(1), len(loop.stats.cache_hits))
"""
CALLEE = """
from inkwise.geometry.compiled import compiled

STEP = {step}

@compiled
def scaled(x):
    return x * {factor}
"""


def test_a_loop_is_kept_until_a_file_that_it_calls_is_edited(tmp_path):
    (tmp_path / "caller.py").write_text(CALLER)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}

    def run(**values):
        (tmp_path / "callee.py").write_text(CALLEE.format(**values))
        command = [sys.executable, "-B", tmp_path / "caller.py"]
        return subprocess.check_output(command, env=environment, text=True).split()

    assert run(factor=2, step=10) == ["12", "0"]
    assert run(factor=2, step=10) == ["12", "1"]
    assert run(factor=30, step=10) == ["40", "0"]
