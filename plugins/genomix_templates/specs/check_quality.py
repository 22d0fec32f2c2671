from genomix_desktop.api import LOADED, About, Draft, Example, Template


def build(draft: Draft, about: About) -> None:
    draft.add("result", "check_quality", data=LOADED)
    draft.notes.append("Samples are judged by their values alone, and never by their class.")


CHECK_QUALITY = Template(
    id="check-quality",
    title="Check quality",
    question="Is my data sound?",
    help="Finds failed samples, outliers and duplicates, and shows what drives the differences.",
    build=build,
    example=Example(
        id="failed-library",
        title="RNA-seq with a failed library (simulated)",
        credit="One library is nearly empty, and the two batches differ.",
        code="genomix_templates.examples.failed_library:simulate",
    ),
    rank=5,
)
