from genomix_desktop.api import SEQUENCES, About, Draft, Example, Template

from ..preparation import clean, lacks_classes, prepare, smallest_share, sound_samples

EXPRESSION = Example(
    id="planted-genes",
    title="RNA-seq counts (simulated)",
    credit="The planted genes are named UP or DOWN.",
    code="genomix_templates.examples.planted_markers:expression",
)


def build(draft: Draft, about: About) -> None:
    # The test models raw counts itself, and leaves out missing values rather than invent them.
    if about.kind in SEQUENCES:
        last = prepare(draft, about)
    elif about.kind == "counts":
        last = clean(draft, about, smallest_share(about) if about.classes else None)
    else:
        last = sound_samples(draft, about)
    draft.add("result", "differential", data=last)
    draft.notes.append("The false discovery rate allows for how many features are tested.")


def lacks(about: About) -> str:
    return "" if len(about.response) == 1 else lacks_classes(about)


DIFFERENTIAL_GENES = Template(
    id="differential-genes",
    title="Differential genes",
    question="Which genes differ between my groups?",
    help="Tests every gene or other feature, and shows a volcano plot, a table and a heat map.",
    build=build,
    lacks=lacks,
    rank=25,
    example=EXPRESSION,
)
