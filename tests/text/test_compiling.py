import os
import subprocess
import sys

import pytest

from stylome import jit

SCRIPT = (
    "import gc; from stylome.text.analysis import analyse\n"
    "print(analyse(['two words']).words[0], gc.isenabled())"
)


def test_only_the_first_run_compiles_and_says_so(tmp_path):
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)}
    first, second = (
        subprocess.run(
            [sys.executable, "-c", SCRIPT], env=environment, capture_output=True, text=True, check=True
        )
        for _ in range(2)
    )
    assert first.stdout == second.stdout == "2 True\n"
    assert first.stderr.count("Compiling") == 1
    assert second.stderr == ""


@pytest.mark.parametrize("alone", ["", "1"])
def test_a_second_process_compiles_what_the_first_will_need(tmp_path, alone):
    script = (
        "import psutil, stylome, stylome.parallel; stylome.parallel.cores = lambda: 2\n"
        "from stylome.encoder.model import _add_rows\n"
        f"{SCRIPT}\n"
        "codes = [helper.wait() for helper in psutil.Process().children()]\n"
        "if codes: stylome.embed(['Some other words.'])\n"
        "print(codes, len(_add_rows.stats.cache_hits))"
    )
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path), "STYLOME_COMPILE_ALONE": alone}
    run = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, check=True)
    assert run.stdout.splitlines()[-1] == (b"[] 0" if alone else b"[0] 1")


def test_processes_that_compile_at_once_do_not_overwrite_each_others_code(tmp_path, monkeypatch):
    one, other = (jit._CacheFile(str(tmp_path), "kernel", 0) for _ in range(2))
    one.save("for integers", "adds integers")
    stale = one._load_index()
    with monkeypatch.context() as patch:
        patch.setattr(other, "_load_index", dict)  # As it stood before the first had saved.
        other.save("for floats", "adds floats")
    one._save_index(stale)
    assert one.load("for integers") == "adds integers"


def test_a_kernel_is_compiled_again_only_when_what_it_uses_has_changed(tmp_path):
    def run(**modules):
        for name, source in modules.items():
            (tmp_path / "kit" / f"{name}.py").write_text(f"from stylome.jit import *\n{source}\n")
        script = "from kit.main import total; print(total(1), len(total.stats.cache_hits))"
        command = [sys.executable, "-B", "-c", script]
        return subprocess.run(
            command, cwd=tmp_path, capture_output=True, text=True, check=True
        ).stdout.split()

    (tmp_path / "kit").mkdir()
    main = "from kit import helper, sizes\n@kernel\ndef total(x): return helper.scaled(x) + sizes.STEP"
    helper = "@inlined\ndef scaled(x): return {} * x".format
    assert run(main=main, helper=helper(2), sizes="STEP = 10") == ["12", "0"]
    assert run(sizes="STEP = 10\nUNUSED = 1") == ["12", "1"]
    assert run(helper=helper(3)) == ["13", "0"]
    assert run(sizes="STEP = 20") == ["23", "0"]


def test_help_loads_no_heavy_library():
    script = "import sys, stylome.cli.main; print(*{'numpy', 'polars', 'rich'} & set(sys.modules))"
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
        == "\n"
    )
