from genomix_desktop.api import Node, Params, param


class ExampleParams(Params):
    name: str = param("wine", "Example", "Each is built in, and needs no network.", editor="choice")


EXAMPLE = Node(
    id="example",
    title="Example data",
    help="Built-in data to try things on. Simulated sets say so.",
    code="genomix_templates.example_data.node:run",
    params=ExampleParams,
    category="Data",
    icon="flask-outline",
    synonyms=("demo", "sample", "simulated", "iris"),
    gives="data",
    duty="example",
    quick=True,
)
