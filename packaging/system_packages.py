"""The system libraries that Qt, sound and the tests need, installed with apt on Debian and Ubuntu."""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

DECLINED = Path(__file__).resolve().parents[1] / "build" / "declined-packages.txt"

# Found by file and not by package, as releases rename packages but keep the old names installable.
LIBRARIES = {
    "libportaudio2": "libportaudio.so.2",
    "libdbus-1-3": "libdbus-1.so.3",
    "libegl1": "libEGL.so.1",
    "libfontconfig1": "libfontconfig.so.1",
    "libgl1": "libGL.so.1",
    "libglib2.0-0": "libglib-2.0.so.0",
    "libx11-xcb1": "libX11-xcb.so.1",
    "libxcb-cursor0": "libxcb-cursor.so.0",
    "libxcb-icccm4": "libxcb-icccm.so.4",
    "libxcb-image0": "libxcb-image.so.0",
    "libxcb-keysyms1": "libxcb-keysyms.so.1",
    "libxcb-randr0": "libxcb-randr.so.0",
    "libxcb-render-util0": "libxcb-render-util.so.0",
    "libxcb-shape0": "libxcb-shape.so.0",
    "libxcb-shm0": "libxcb-shm.so.0",
    "libxcb-sync1": "libxcb-sync.so.1",
    "libxcb-xfixes0": "libxcb-xfixes.so.0",
    "libxcb-xkb1": "libxcb-xkb.so.1",
    "libxkbcommon-x11-0": "libxkbcommon-x11.so.0",
    "libxkbcommon0": "libxkbcommon.so.0",
    "libasound2-plugins": "alsa-lib/libasound_module_pcm_pulse.so",  # PortAudio's way to the sound server
}
TEST_PROGRAMS = {"pulseaudio": "pulseaudio", "pulseaudio-utils": "parec"}  # the virtual speaker
LIBRARY_FOLDERS = Path("/usr/lib")


def ensure(*, testing: bool) -> None:
    """Install what is missing, asking first unless run as root. Sayso starts whatever the outcome."""
    packages = missing(testing=testing) if shutil.which("apt-get") else []
    if not packages or (DECLINED.exists() and set(packages) <= set(DECLINED.read_text().split())):
        return
    print(f"Sayso needs these system packages: {' '.join(packages)}", file=sys.stderr)
    is_root = os.geteuid() == 0
    if not ((is_root or _agrees(packages)) and _install(packages, [] if is_root else ["sudo"])):
        print(
            f"Going on without them. To install: sudo apt-get install {' '.join(packages)}", file=sys.stderr
        )


def missing(*, testing: bool) -> list[str]:
    folders = list(LIBRARY_FOLDERS.glob("*-linux-*"))
    packages = [name for name, file in LIBRARIES.items() if not any((at / file).exists() for at in folders)]
    if importlib.util.find_spec("ensurepip") is None:
        packages.append(f"python3.{sys.version_info.minor}-venv")
    if testing:
        packages += [name for name, program in TEST_PROGRAMS.items() if not shutil.which(program)]
    return packages


def _agrees(packages: list[str]) -> bool:
    """A refusal is remembered, so that the question is not put at every start."""
    if not (sys.stdin.isatty() and shutil.which("sudo")):
        return False
    print("Install them now, with sudo? [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() in ("y", "yes"):
        return True
    DECLINED.parent.mkdir(exist_ok=True)
    DECLINED.write_text("\n".join(packages))
    return False


def _install(packages: list[str], sudo: list[str]) -> bool:
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-q", "-o", "DPkg::Lock::Timeout=120"]
    subprocess.call([*apt, "update"], stdin=subprocess.DEVNULL, stdout=sys.stderr)
    install = [*apt, "install", "--yes", "--no-install-recommends", *packages]
    return subprocess.call(install, stdin=subprocess.DEVNULL, stdout=sys.stderr) == 0
