import inspect
import os
import re
import subprocess
import sys
from pathlib import Path
from pkgutil import resolve_name

import psutil
from samples import EXAMPLE

import linkwright
from linkwright.runtime.compiling import compiled
from linkwright.runtime.signatures import FILE, read_signatures


def test_kernels_run_with_nowhere_to_keep_them():
    """Numba may look only at a folder that is not named, as if no folder could be written."""
    environment = os.environ | {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator"}
    environment.pop("NUMBA_CACHE_DIR", None)
    program = (
        "import logging; logging.basicConfig(level='INFO');"
        "from linkwright.text.hashing import keys_of; print(len(keys_of(['kea'])))"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], env=environment, capture_output=True, text=True
    )
    assert done.stdout.strip() == "1"
    assert "Set NUMBA_CACHE_DIR" in done.stderr


PARTS = '''
from typing import NamedTuple
import numpy as np
from linkwright.runtime.kernels import part

STEP, TABLE, UNUSED = 1, np.array([10, 20]), 5

class Pair(NamedTuple):
    left: int; right: int

@part
def stepped(number):
    """The next."""
    return number + STEP + TABLE[0]  # Why.
'''
KERNEL = """
from parts import Pair, stepped
from linkwright.runtime.kernels import kernel

@kernel
def total(pair: Pair):
    return stepped(pair.left)
"""


def test_a_kernel_is_compiled_again_only_when_its_machine_code_would_change(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "PYTHONDONTWRITEBYTECODE": "1"}
    environment.pop("NUMBA_CACHE_LOCATOR_CLASSES", None)
    (tmp_path / "loop.py").write_text(KERNEL)

    def result_with(parts):
        (tmp_path / "parts.py").write_text(parts)
        line = [sys.executable, "-c", "import loop; print(loop.total(loop.Pair(left=0, right=7)))"]
        printed = subprocess.check_output(line, env=environment, cwd=tmp_path)
        return int(printed), len(list(tmp_path.rglob("loop.*.nbi")))

    assert result_with(PARTS) == (11, 1)
    assert result_with("\n" + re.sub("Why|The next|5", "6", PARTS)) == (11, 1)
    assert result_with(PARTS.replace("= 1,", "= 2,")) == (12, 2)
    assert result_with(PARTS.replace("[10,", "[30,")) == (31, 3)
    assert result_with(PARTS.replace("+ STEP", "- STEP")) == (9, 4)
    assert result_with(PARTS.replace("left: int; right", "right: int; left")) == (11, 5)
    for damaged in tmp_path.rglob("*.nb[ic]"):
        damaged.write_bytes(bytes(damaged.stat().st_size))
    assert result_with(PARTS) == (11, 5)


def test_the_signatures_are_those_that_a_first_run_needs():
    line = [sys.executable, Path(__file__).with_name("signatures.py")]
    assert subprocess.check_output(line, text=True) == FILE.read_text(), "run `make signatures`"


def test_a_kernel_that_is_compiled_ahead_is_not_compiled_again():
    linkwright.open(EXAMPLE, workers=1).suggest("Europa")
    listed = read_signatures("folder")
    called = [(compiled(inspect.unwrap(resolve_name(name))), own) for name, own in listed]
    used = [signature in kernel.signatures for kernel, signature in called if kernel.signatures]
    assert sum(used) > 0.9 * len(used) > 20


def test_other_processes_compile_for_a_first_run_and_end_with_it(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    environment.pop("NUMBA_CACHE_LOCATOR_CLASSES", None)
    program = (
        "import os, pathlib, psutil, time; from linkwright.runtime import kernels\n"
        "from linkwright.runtime.compilers import compilers\n"
        "compilers.spare_cores = 1; kernels.load_numba()\n"
        "while not any(pathlib.Path().rglob('sentences.*.nbc')): time.sleep(0.05)\n"
        "print(*(child.pid for child in psutil.Process().children()))"
    )
    line = [sys.executable, "-c", program]
    [pid] = subprocess.check_output(line, env=environment, cwd=tmp_path, timeout=120).split()
    assert not psutil.pid_exists(int(pid))


def test_checking_an_indexed_folder_never_imports_numba(tmp_path):
    linkwright.open(EXAMPLE, index=tmp_path).index()
    program = (
        "import sys, linkwright\n"
        "print(linkwright.open(sys.argv[1], index=sys.argv[2]).report(kind='broken'),"
        " 'numba' in sys.modules)"
    )
    line = [sys.executable, "-c", program, EXAMPLE, tmp_path]
    assert subprocess.check_output(line, text=True).split()[-1] == "False"


def test_a_wikis_first_run_compiles_no_kernel_that_only_folders_need():
    wiki, folder = ({name for name, _ in read_signatures(kind)} for kind in ("wiki", "folder"))
    assert "linkwright.rank.loose:_find" in folder - wiki
    assert "linkwright.formats.wikitext.scan:_scan" in wiki - folder
