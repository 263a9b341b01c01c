import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_holds_every_file_of_the_package_and_no_compiled_code(tmp_path):
    command = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        held = {one.filename: one.file_size for one in wheel.infolist() if ".dist-info/" not in one.filename}
    files = (file for file in (ROOT / "src" / "stylome").rglob("*") if "__pycache__" not in file.parts)
    assert held == {
        file.relative_to(ROOT / "src").as_posix(): file.stat().st_size for file in files if file.is_file()
    }
    for name in (
        "encoder/built_in.encoder",
        "engine/calibrations.json",
        "report/static/stylome.css",
        "report/templates/frame.html",
        "web/static/workbench.js",
        "web/templates/home.html",
    ):
        assert held[f"stylome/{name}"] > 0
