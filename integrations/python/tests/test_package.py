import os
import re
import subprocess
import venv
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1]
REPOSITORY = PACKAGE.parents[1]
PAGES = [REPOSITORY / "README.md", REPOSITORY / "docs/python.md"]


@pytest.mark.skipif("VOXLIGHT_WHEEL" not in os.environ, reason="VOXLIGHT_WHEEL is not set")
def test_the_wheel_runs_each_pages_first_example_in_a_clean_environment(tmp_path: Path) -> None:
    venv.create(tmp_path, with_pip=True)
    python = tmp_path / ("Scripts" if os.name == "nt" else "bin") / "python"
    pins = PACKAGE / "requirements-dev.txt"
    install = [python, "-m", "pip", "install", "--no-compile", "--constraint", pins]
    subprocess.run([*map(str, install), os.environ["VOXLIGHT_WHEEL"]], check=True)
    for page in PAGES:
        example = re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)[0]
        printed = subprocess.check_output([python, "-I", "-c", example], cwd=tmp_path, text=True)
        assert printed.splitlines() == re.findall(r"^print\(.*  # (.*)", example, re.MULTILINE)
