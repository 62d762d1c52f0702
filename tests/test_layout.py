import ast
import re
from collections import Counter
from pathlib import Path

import strata_tui

PACKAGE = Path(strata_tui.__file__).parent
TESTS = Path(__file__).parent


def test_no_two_classes_share_a_name():
    nodes = (n for path in PACKAGE.rglob("*.py") for n in ast.walk(ast.parse(path.read_text())))
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, times in names.items() if times > 1] == []


def test_each_folder_of_tests_is_named_after_its_package():
    folders = {path.parent.name for path in TESTS.glob("*/test_*.py")}
    packages = {path.parent.name for path in PACKAGE.glob("*/__init__.py")}
    assert folders - packages == {"faults", "real_client", "releases"}


def test_the_tour_names_every_package_and_only_files_that_exist():
    quoted = set(re.findall(r"`([^`\n]+)`", (TESTS.parent / "docs/architecture.md").read_text()))
    files = {name for name in quoted if name.endswith(".py") and " " not in name}
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} <= quoted
    assert [name for name in files if not (PACKAGE / name).exists()] == []
