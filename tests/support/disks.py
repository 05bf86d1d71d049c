"""A small real filesystem that a test can fill."""

import subprocess

import pytest

from tests.support.services import program

# The shell's working directory stays the covered folder, so `.` is what the folder held before.
MOUNT_AND_RUN = """
cd "$0" && mount -t tmpfs -o size=64m,mode=700 tmpfs "$0" && cp -a . "$0" && cd "$OLDPWD" &&
exec unshare --map-user=1000 --map-group=1000 "$@"
"""


class SmallDisk:
    """A tmpfs over a folder, which only the process started with `launcher` sees. It needs no root."""

    def __init__(self, folder):
        self.folder = folder
        namespace = [program("unshare"), "--map-root-user", "--mount"]
        if subprocess.run([*namespace, "true"], capture_output=True).returncode:
            pytest.skip("user namespaces are not allowed")
        self.launcher = [*namespace, "sh", "-c", MOUNT_AND_RUN, str(folder)]

    def fill(self, process):
        """Use up all the space that the process has there."""
        done = self._as_owner(process, "dd", "if=/dev/zero", "of=filler", "bs=1M", "count=65")
        assert "No space left" in done.stderr, done.stderr

    def make_room(self, process):
        self._as_owner(process, "rm", "filler").check_returncode()

    def _as_owner(self, process, *command):
        """Run a command in the folder as the process sees it. Only the process's own user may write there."""
        pid = process.popen.pid
        return subprocess.run(
            ["env", f"--chdir=/proc/{pid}/root{self.folder}", "LC_ALL=C", *command],
            user=self.folder.stat().st_uid,
            capture_output=True,
            text=True,
        )
