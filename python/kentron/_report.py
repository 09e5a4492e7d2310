"""Descriptions of a model that show as themselves in a notebook."""

import html


class Summary(str):
    """Text for people."""

    def __repr__(self) -> str:
        return str(self)


class Report:
    """One HTML page that needs no other file and no network."""

    def __init__(self, page: str) -> None:
        self.html = page

    def __repr__(self) -> str:
        return f"<kentron report: {len(self.html):,} characters of HTML>"

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles from the notebook's.
        return (
            f'<iframe title="kentron report" sandbox srcdoc="{html.escape(self.html)}" '
            'style="width: 100%; height: 80vh; border: 0"></iframe>'
        )
