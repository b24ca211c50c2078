"""The package's description: the README, with no link that is dead away from a checkout."""

import re
import tomllib
from pathlib import Path

_RELATIVE_LINK = re.compile(r"(!?)\[([^]]+)]\((?!https?:|#)([^)#]+)(#[^)]*)?\)")


def description(readme: str, repository: str | None) -> str:
    """Links lead into the repository. Until it has an address, they name the sdist's files."""

    def rewritten(link: re.Match[str]) -> str:
        picture, text, path, section = link.groups("")
        if repository is None:
            return f"{text} (`{path}` in the source package)"
        view = "raw" if picture else "blob"
        return f"{picture}[{text}]({repository.rstrip('/')}/{view}/HEAD/{path}{section})"

    return _RELATIVE_LINK.sub(rewritten, readme)


if __name__ == "__main__":
    from setuptools import setup

    project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
    address = project.get("urls", {}).get("Repository")
    setup(
        long_description=description(Path("README.md").read_text("utf-8"), address),
        long_description_content_type="text/markdown",
    )
