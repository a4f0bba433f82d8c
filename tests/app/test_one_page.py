from PySide6.QtGui import QAction

from ovule.app.widgets.workspace import Workspace
from ovule.app.window.shell import Shell


def test_a_page_that_turns_to_another_as_it_is_hidden_leaves_only_one_on_show(qtbot):
    class Unfinished(Workspace):
        """As the editor is, when Done waits for an edit."""

        def hideEvent(self, event):
            shell.show_workspace(other)

    shell, other, wanted = Shell(), Workspace(), Workspace()
    qtbot.addWidget(shell)
    for each in Unfinished(), other, wanted:
        shell.add_workspace(each, QAction(shell))
    shell.show()
    shell.show_workspace(wanted)
    assert [each for each in shell.workspaces if each.isVisible()] == [wanted]
