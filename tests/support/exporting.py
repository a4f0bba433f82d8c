"""Using the export dialogs as a person would."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from ovule.app.widgets.exporting.form import ExportDialog

from .window import button_for, choose_file, click, press, settle


def open_dialog(studio):
    (dialog,) = [each for each in studio.findChildren(ExportDialog) if each.isVisible()]
    return dialog


def dialog_after(studio, key):
    press(studio, key)
    return open_dialog(studio)


def unfolded(studio, key="Ctrl+E", width=200):
    dialog = dialog_after(studio, key)
    type_into(dialog.sheet.across, width)
    click(button_for(dialog, "More"))
    return dialog


def type_into(field, text):
    field.selectAll()
    QTest.keyClicks(field, str(text))
    field.interpretText()


def tick(box):
    assert box.isVisible()
    click(box, QPoint(7, box.height() // 2))


def offered(box):
    """What the arrow keys can reach."""
    model = box.model()
    return [box.itemText(row) for row in range(box.count()) if model.item(row).isEnabled()]


def select(box, text):
    assert box.isVisible()
    way = Qt.Key.Key_Down if box.findText(text) > box.currentIndex() else Qt.Key.Key_Up
    box.showPopup()
    for _ in range(box.count()):
        if box.view().currentIndex().data() != text:
            QTest.keyClick(box.view(), way)
    QTest.keyClick(box.view(), Qt.Key.Key_Return)
    assert box.currentText() == text
    settle(box.window().parentWidget().window())


def finish(studio, path):
    click(button_for(open_dialog(studio), "Export…"))
    choose_file(studio, path)


def choose_entry(studio, text):
    (entry,) = [
        each
        for each in studio.breed.exporter.entries
        if each and text in each.text().replace("&", "")
    ]
    entry.trigger()
    settle(studio)
