"""On each supported system, the lock installs from wheels with any Python that start.py takes."""

import platform
import runpy
import tomllib
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from packaging import tags
from packaging.markers import Marker
from packaging.specifiers import SpecifierSet
from packaging.utils import parse_wheel_filename

ROOT = Path(__file__).parent.parent
PACKAGES = tomllib.loads((ROOT / "uv.lock").read_text("utf-8"))["package"]
SYS_PLATFORMS = {"Linux": "linux", "Darwin": "darwin", "Windows": "win32"}
# The system, the machine, the version of glibc or macOS, and the newest Python with all wheels.
SYSTEMS = [
    ("Linux", "x86_64", "2.28", 13),
    ("Linux", "x86_64", "2.31", 13),
    ("Linux", "x86_64", "2.34", 14),
    ("Linux", "aarch64", "2.39", 14),
    ("Darwin", "arm64", "13.0", 14),
    ("Darwin", "x86_64", "13.0", 13),
    ("Windows", "AMD64", "", 14),
]


def wheel_platforms(system, machine, version):
    if system == "Windows":
        return ["win_amd64"]
    major, minor = map(int, version.split("."))
    if system == "Darwin":
        return list(tags.mac_platforms((major, minor), machine))
    numbered = [f"manylinux_2_{older}_{machine}" for older in range(5, minor + 1)]
    return [*numbered, f"manylinux2014_{machine}"]


def installed(environment):
    """What the project needs there, with its extras and its tools."""
    project = next(package for package in PACKAGES if package["name"] == "genomix-desktop")
    waiting = [
        *project["dependencies"],
        *project["optional-dependencies"]["dask"],
        *project["dev-dependencies"]["dev"],
    ]
    found = {}
    while waiting:
        need = waiting.pop()
        if "marker" in need and not Marker(need["marker"]).evaluate(environment):
            continue
        (package,) = (
            each
            for each in PACKAGES
            if each["name"] == need["name"] and need.get("version") in (None, each["version"])
        )
        if package["name"] not in found:
            waiting += package.get("dependencies", [])
        for extra in need.get("extra", []):
            waiting += package["optional-dependencies"][extra]
        found[package["name"]] = package
    return found


def has_wheel(package, accepted):
    names = (wheel["url"].rpartition("/")[2] for wheel in package.get("wheels", []))
    return any(parse_wheel_filename(name)[3] & accepted for name in names)


@pytest.mark.parametrize("system, machine, version, newest", SYSTEMS)
def test_every_package_has_a_wheel(system, machine, version, newest):
    platforms = wheel_platforms(system, machine, version)
    for minor in range(11, newest + 1):
        accepted = {
            *tags.cpython_tags((3, minor), [f"cp3{minor}"], platforms),
            *tags.compatible_tags((3, minor), f"cp3{minor}", platforms),
        }
        packages = installed(
            {
                "os_name": "nt" if system == "Windows" else "posix",
                "sys_platform": SYS_PLATFORMS[system],
                "platform_system": system,
                "platform_machine": machine,
                "python_version": f"3.{minor}",
                "python_full_version": f"3.{minor}.0",
            }
        )
        assert {"shiboken6", "llvmlite", "socksio"} <= packages.keys()
        lacking = [name for name, package in packages.items() if not has_wheel(package, accepted)]
        assert lacking == [], f"on Python 3.{minor}"


@pytest.mark.parametrize("system, machine, version, newest", SYSTEMS)
def test_start_takes_the_pythons_that_have_wheels(system, machine, version, newest, monkeypatch):
    libc = ("glibc", version) if system == "Linux" else ("", "")
    monkeypatch.setattr(platform, "system", lambda: system)
    monkeypatch.setattr(platform, "machine", lambda: machine)
    monkeypatch.setattr(platform, "libc_ver", lambda: libc)
    taken = SpecifierSet(runpy.run_path(str(ROOT / "start.py"))["pythons_with_wheels"]())
    assert [minor for minor in range(20) if f"3.{minor}.1" in taken] == [*range(11, newest + 1)]


def test_every_file_comes_from_pypi():
    files = [file for p in PACKAGES for file in (p.get("sdist"), *p.get("wheels", [])) if file]
    assert {urlsplit(file["url"]).netloc for file in files} == {"files.pythonhosted.org"}
    assert {p["source"].get("registry") for p in PACKAGES} == {"https://pypi.org/simple", None}
