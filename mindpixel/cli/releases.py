import argparse
from pathlib import Path

from mindpixel.cli.common import Commands, add_command, add_group, open_site, whole_file
from mindpixel.files import release_file


def add_commands(commands: Commands) -> None:
    actions = add_group(
        commands, "release", "Freeze the practice pool, so that scores on it can be repeated."
    )
    parser = add_command(actions, "cut", cut)
    parser.add_argument("name", metavar="NAME")
    parser.add_argument("--voted-only", action="store_true", help="leave out provisional answers")
    add_command(actions, "list", show)
    parser = add_command(actions, "save", save)
    parser.add_argument("name", metavar="NAME")
    parser.add_argument("file", type=Path, metavar="FILE")
    add_command(actions, "load", load).add_argument("file", type=Path, metavar="FILE")


def cut(options: argparse.Namespace) -> None:
    """Freeze the practice pool as it is now, under a new name."""
    open_site()
    from mindpixel.mist.queries import releases

    print(releases.cut_release(options.name, voted_only=options.voted_only).summary)


def show(options: argparse.Namespace) -> None:
    """List the releases."""
    open_site()
    from mindpixel.mist.queries import releases

    for release in releases.list_releases():
        print(release.summary)


def save(options: argparse.Namespace) -> None:
    """Write a release to a file. It holds private imports too, if the release does."""
    open_site()
    from mindpixel.mist.queries import releases

    release = releases.get_release(options.name)
    with whole_file(options.file) as stream:
        release_file.write(
            stream, name=release.name, digest=release.checksum, items=releases.release_items(release)
        )


def load(options: argparse.Namespace) -> None:
    """Add a release that another install saved."""
    name, items = release_file.read(options.file)
    open_site()
    from mindpixel.mist.queries import releases

    print(releases.create_release(name, items).summary)
