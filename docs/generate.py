"""`python docs/generate.py [nodes|api|screens]` remakes the references and the screenshots."""

import os
import sys
import tempfile
from pathlib import Path

DOCS = Path(__file__).resolve().parent
sys.path.insert(0, str(DOCS.parent))


def nodes():
    from genomix_desktop.engine.registry import discover
    from genomix_desktop.export.reference import reference_page

    (DOCS / "nodes.md").write_text(reference_page(discover().nodes.values()), encoding="utf-8")


def api():
    from docs.api_reference import page

    (DOCS / "api.md").write_text(page(), encoding="utf-8")


def screens():
    """The real window, driven by mouse events, on a simulated example written to files."""
    from PySide6.QtWidgets import QApplication

    from genomix_desktop.engine.registry import discover
    from genomix_desktop.engine.session import Session
    from genomix_desktop.gui.app import keep_responsive
    from genomix_desktop.gui.window import MainWindow
    from tests.gui.driver import User, on_plot
    from tests.support import template

    def shoot(name):
        for _ in range(30):
            user.pause()
        (DOCS / "images").mkdir(exist_ok=True)
        window.grab().save(str(DOCS / "images" / f"{name}.png"), quality=0)

    with tempfile.TemporaryDirectory() as home:
        os.environ["GENOMIX_HOME"] = home
        data = template("find-subtypes")["data"].data()
        counts, sheet = Path(home, "simulated_tumours.csv"), Path(home, "samples.csv")
        table = type(data.samples)(data.values.T.astype(int), data.features.index, data.ids)
        table.to_csv(counts, index_label="gene")
        data.samples.to_csv(sheet, index_label="sample")

        app = QApplication([])
        keep_responsive(app)
        window = MainWindow(Session(discover()))
        window.files.may_leave = lambda: True
        window.resize(1440, 880)
        user = User(window)
        user.drop_files(counts, sheet, on=window.welcome)
        user.settle()
        shoot("questions")
        user.click(window.guide.cards["find-subtypes"])
        user.settle()
        shoot("result")
        view = next(card.view for card in user.cards() if card.view.has_sample_points)
        (left, _), (low, high) = view.box.viewRange()
        corners = [(0, low / 2), (0, high), (left, high), (left, low), (0, low)]
        user.drag(view.viewport(), *(on_plot(view, x, y) for x, y in corners))
        shoot("selection")
        window.show_welcome()
        user.click(window.welcome.examples["ensemble-clustering"])
        user.until(lambda: "result" in user.pipeline.nodes)
        user.settle()
        shoot("window")
        window.close()


if __name__ == "__main__":
    for part in sys.argv[1:] or ["nodes", "api", "screens"]:
        {"nodes": nodes, "api": api, "screens": screens}[part]()
