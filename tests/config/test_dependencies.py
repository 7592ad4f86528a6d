"""An install without the lock file, as pip makes, gets nothing older than what was tested."""

import tomllib
from pathlib import Path
from urllib.parse import urlsplit

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
LOCKED = tomllib.loads((ROOT / "uv.lock").read_text())["package"]
# Crux does not import these, but they parse what strangers and other servers send.
BENEATH = {"asgiref", "autobahn", "fido2", "h11", "idna", "oauthlib", "pyjwt", "pyopenssl"}
BENEATH |= {"requests", "sqlparse", "twisted", "urllib3", "python-multipart", "starlette"}


def floors():
    asked = map(Requirement, PROJECT["dependencies"] + PROJECT["optional-dependencies"]["agents"])
    return {
        canonicalize_name(one.name): max(
            Version(bound.version) for bound in one.specifier if bound.operator == ">="
        )
        for one in asked
    }


def test_no_floor_is_below_the_locked_version():
    locked = {
        name: min(Version(package["version"]) for package in LOCKED if package["name"] == name)
        for name in floors()
    }
    assert floors() == locked


def test_daphne_has_its_limits_on_websocket_messages():
    assert floors()["daphne"] >= Version("4.2.2")


def test_what_faces_the_network_has_a_floor_of_its_own():
    assert BENEATH - floors().keys() == set()


def test_the_lock_names_only_the_public_index():
    files = [file for package in LOCKED for file in package.get("wheels", [])]
    assert {urlsplit(file["url"]).hostname for file in files} == {"files.pythonhosted.org"}
    assert {p["source"].get("registry") for p in LOCKED} == {"https://pypi.org/simple", None}
