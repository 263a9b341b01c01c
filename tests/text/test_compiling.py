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
