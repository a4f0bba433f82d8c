"""The entries that save what Grow shows. Each asks where, and writes in the background."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QObject
from PySide6.QtGui import QImage, QKeySequence

from ovule.app.grow.kept_fields import KeptFields
from ovule.app.grow.painted_points import export_points, is_painted, points_of
from ovule.app.grow.runner import Runner
from ovule.app.widgets.banner import Notice
from ovule.app.widgets.controls import action
from ovule.app.widgets.dialogs import ask_to_save
from ovule.app.widgets.worker import Worker
from ovule.app.widgets.workspace import Workspace
from ovule.core.files.champions import Champion, export_run, export_study, save_champion
from ovule.core.files.disk import suffix_among, writing
from ovule.core.files.networks import save_network
from ovule.core.substrate import Study
from ovule.core.text import printable

_CSV = {"CSV table": ".csv"}
_NETWORKS = {"ONNX model": ".onnx", "Graphviz diagram": ".dot .gv"}


class Saving(QObject):
    def __init__(
        self,
        panel: Workspace,
        files: Worker,
        runner: Runner,
        fields: KeptFields,
        on_show: Callable[[], Champion | None],
        picture: Callable[[], QImage],
    ) -> None:
        super().__init__(panel)
        self._panel, self._files, self._runner = panel, files, runner
        self._fields, self._on_show, self._picture = fields, on_show, picture
        act, save = partial(action, self), QKeySequence.StandardKey.Save
        self.champion = act("&Save champion…", "Save the network on show", self._champion, save)
        tip = "Save it as ONNX or Graphviz"
        self.network = act("Export &network…", tip, self._network, "Ctrl+Shift+E")
        self.run = act("Export run as &CSV…", "Save a row for each generation", self._run)
        self.points = act("Export painted po&ints…", "Save them as a CSV table", self._points)
        view = act("Save view as &picture…", "Save a PNG", self._view, "Ctrl+E")
        self.entries = [self.champion, self.network, self.run, self.points, view]

    def show_state(self) -> None:
        for each in self.champion, self.network:
            each.setEnabled(self._on_show() is not None)
        self.run.setEnabled(bool(self._runner.reports))
        self.points.setEnabled(is_painted(self._runner.setup.task))

    def export_study(self, study: Study) -> None:
        self._ask("runs", _CSV, partial(export_study, study))

    def _champion(self) -> None:
        def write(champion: Champion, path: Path) -> None:
            save_champion(champion, path)
            self._fields.keep(champion.settings.fields)

        if shown := self._on_show():
            self._ask("champion", {"Ovule champion": ".json"}, partial(write, shown))

    def _network(self) -> None:
        if shown := self._on_show():
            self._ask("network", _NETWORKS, partial(save_network, shown))

    def _run(self) -> None:
        self._ask("run", _CSV, partial(export_run, list(self._runner.reports)))

    def _points(self) -> None:
        if is_painted(task := self._runner.setup.task):
            self._ask("table", _CSV, partial(export_points, points_of(task)))

    def _view(self) -> None:
        self._ask("view", {"PNG picture": ".png"}, partial(_write_png, self._picture()))

    def _ask(self, what: str, kinds: dict[str, str], write: Callable[[Path], None]) -> None:
        def chosen(path: Path) -> None:
            saved = Notice(f"Saved {printable(path.name)}", brief=True)
            self._files.run(partial(write, path), lambda _: self._panel.said.emit(saved))

        ask_to_save(self._panel, f"Save the {what}", f"{self._panel.title} {what}", kinds, chosen)


def _write_png(image: QImage, path: Path) -> None:
    suffix_among(path, ".png")
    encoded = QBuffer()
    image.save(encoded, "PNG")  # type: ignore[call-overload]
    with writing(path) as file:
        file.write(encoded.data().data())
