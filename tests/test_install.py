import subprocess
import sys
from zipfile import ZipFile

from tests.servers import ROOT


def test_the_wheel_holds_every_file_of_the_package(tmp_path):
    command = [sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT]
    built = subprocess.run(command, capture_output=True, text=True)
    assert built.returncode == 0, built.stdout + built.stderr
    files = {
        path.relative_to(ROOT / "app").as_posix()
        for path in (ROOT / "app/wilks").rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert "wilks/py.typed" in files
    with ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if name.startswith("wilks/")} == files
