"""Writes a folder laid out as the Trapper Keeper scripts leave theirs."""

import json
from hashlib import md5
from pathlib import Path

from bs4 import BeautifulSoup


class Keeper:
    def __init__(self, path: Path):
        self.path = path
        self.count = 0

    def page(self, url, html, saved, *, phrases=("", "", ""), passage="article", **fields):
        """The page is re-indented. Its text is taken first, and so has the true spacing."""
        soup = BeautifulSoup(html, "lxml")
        node = soup.select_one(passage)
        listed = "".join(f" * {image['src']}\n" for image in node.select("img[src]"))
        text = node.get_text().strip()
        text += f"\n\n---\nLinks in the page:\n\n\n---\nImages in the page:\n\n{listed}\n"
        stem = self._stem(saved)
        fields = {
            "filename_full": self.write(f"archive/site/full/full_{stem}.html", soup.prettify()),
            "filename_text": self.write(f"archive/site/text/text_{stem}.txt", text),
            "filename_snippet": self.write(
                f"archive/site/snippet/snippet_{stem}.html", node.prettify()
            ),
            **dict(zip(("first", "middle", "last"), phrases, strict=True)),
        } | fields
        return self._record(url, text, saved, fields)

    def pdf(self, url, body, saved, **fields):
        stem = f"archive/site/text/{self._stem(saved)}"
        fields = {
            "run_pdf": "y",
            "filename_full": self.write(f"{stem}.pdf", body),
            "filename_text": self.write(f"{stem}.txt", "What 0CR made of it"),
        } | fields
        return self._record(url, repr(body), saved, fields)

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def _stem(self, saved):
        self.count += 1
        return f"{saved[:10].replace('-', '_')}_{1000 + self.count}_page"

    def _record(self, url, text, saved, fields):
        saved = saved if " " in saved else f"{saved} 10:11:12.123456"
        record = {
            "url": url.removesuffix("/"),
            "first_saved": saved,
            "accessed_on": saved,
            "current": "yes",
            "text_hash": md5("".join(text.split()).encode()).hexdigest(),
        } | fields
        name = md5(str(self.count).encode()).hexdigest()  # in no useful order
        return self.write(f"url_data/site/site_{name}.json", json.dumps(record, indent=2))
