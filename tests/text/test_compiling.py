import os
import subprocess
import sys

SCRIPT = "from stylome.text.analysis import analyse; print(analyse(['two words']).words[0])"


def test_only_the_first_run_compiles_and_says_so(tmp_path):
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)}
    first, second = (
        subprocess.run(
            [sys.executable, "-c", SCRIPT], env=environment, capture_output=True, text=True, check=True
        )
        for _ in range(2)
    )
    assert first.stdout == second.stdout == "2\n"
    assert first.stderr.count("Compiling") == 1
    assert second.stderr == ""


def test_help_loads_no_heavy_library():
    script = "import sys, stylome.cli.main; print(*{'numpy', 'polars', 'rich'} & set(sys.modules))"
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
        == "\n"
    )
