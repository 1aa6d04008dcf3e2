"""Each source's timeline, and a page for each of its versions."""

from collections.abc import Callable
from functools import cache, partial

from markupsafe import Markup

from trapper.extract.snippet import ATTRIBUTES, show_images
from trapper.reports.diff.change import Change
from trapper.reports.page_folder import PageFolder, digest, image_name
from trapper.reports.pictures import inert_picture, is_picture
from trapper.reports.rendering import design, render
from trapper.reports.saved import SavedVersion, read_version, title_of
from trapper.reports.site.history import History
from trapper.store import codec
from trapper.store.errors import DamagedFile
from trapper.store.records import Record
from trapper.store.store import Store


@cache
def cleaner() -> Callable[[str], str]:
    """A store may come from someone else, so its snippets are not trusted to be clean already."""
    import nh3

    return nh3.Cleaner(
        attributes=ATTRIBUTES,
        clean_content_tags={"script", "style", "title"},
        url_schemes={"http", "https", "ftp", "mailto", "tel"},
        url_relative="deny",
    ).clean


class SourcePages:
    def __init__(self, store: Store, folder: PageFolder) -> None:
        self.damage: list[str] = []
        self._store = store
        self._folder = folder
        self._picture = cache(self._copy_image)

    def write(self, history: History) -> None:
        """Pages that an earlier run made from the same records are left as they are."""
        state = history.state
        made_from = (design(), state.source, history.standing, history.records, history.outages)
        inputs = digest(codec.dump(made_from))
        files = [history.page, *map(history.version_page, history.records)]
        files += map(image_name, filter(is_picture, history.images))
        if self._folder.made_from(history.page, inputs) and self._folder.keep(files):
            return
        damage_before = len(self.damage)
        entries = []
        previous = None
        versions = self._store.files.each(partial(_read, self._store), history.records)
        for index, (saved, damage) in enumerate(versions):
            entries.append(self._write_version(history, index, previous, saved, damage))
            previous = None if damage else saved
        entries += [
            (outage.first, Markup(render("outage.html", outage=outage)))
            for outage in history.outages
        ]
        entries.sort(key=lambda entry: entry[0])
        page = render("source.html", root="../", history=history, entries=entries[::-1])
        # Last, because it vouches for the others.
        self._folder.write(history.page, page, inputs if len(self.damage) == damage_before else "")

    def _write_version(
        self,
        history: History,
        index: int,
        previous: SavedVersion | None,
        saved: SavedVersion,
        damage: str,
    ) -> tuple[str, Markup]:
        """Returns the version's time and its entry in the timeline."""
        record = saved.record
        change = None
        if damage:
            self.damage.append(damage)
        elif previous:
            change = Change.between(previous, saved, history.state.source.late_images)
        shown = {url: self._picture(name) for url, name in history.image_files(record).items()}
        values = {"history": history, "record": record, "change": change, "damage": damage}
        page = render(
            "version.html",
            **values,
            root="../",
            title=title_of(record),
            earlier=history.records[index - 1] if index else None,
            later=next(iter(history.records[index + 1 : index + 2]), None),
            text=saved.text,
            snippet=Markup(show_images(cleaner()(saved.snippet), shown).strip()),
            pictures=self._picture,
        )
        self._folder.write(history.version_page(record), page)
        return record.exchange.accessed_on, Markup(render("entry.html", **values))

    def _copy_image(self, filename: str) -> str:
        try:
            picture = inert_picture(filename, self._store.image_file(filename))
        except DamagedFile as error:
            self.damage.append(str(error))
            return ""
        if not picture:
            return ""
        name = image_name(filename)
        if picture.suffix == "svg":
            self._folder.write(name, picture.content.decode())
        else:
            self._folder.write_image(name, picture.content)
        return f"../{name}"


def _read(store: Store, record: Record) -> tuple[SavedVersion, str]:
    """The version, or an empty one and what is wrong with it."""
    try:
        return read_version(store, record), ""
    except DamagedFile as error:
        return SavedVersion(record, "", ""), str(error)
