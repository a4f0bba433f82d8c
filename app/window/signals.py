"""Hearing Ctrl+C and the system's requests to end while Qt's event loop runs."""

import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QObject, QSocketNotifier, QTimer

_STOPS = [stop for stop in signal.Signals if stop.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextmanager
def on_stop_signal(owner: QObject, stop: Callable[[], object]) -> Iterator[None]:
    """Call `stop` from the event loop: a handler itself may run in the middle of anything."""
    # Python runs handlers only between its own instructions, so an idle loop must be woken.
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read, owner)
    notifier.activated.connect(lambda: reader.recv(64))
    earlier_socket = signal.set_wakeup_fd(writer.fileno(), warn_on_full_buffer=False)
    earlier = {
        each: signal.signal(each, lambda *_: QTimer.singleShot(0, owner, stop))
        for each in _STOPS
        if each.name != "SIGHUP" or signal.getsignal(each) != signal.SIG_IGN  # As by nohup.
    }
    try:
        yield
    finally:
        for each, handler in earlier.items():
            signal.signal(each, handler)
        signal.set_wakeup_fd(earlier_socket)
        notifier.setEnabled(False)
        reader.close()
        writer.close()
