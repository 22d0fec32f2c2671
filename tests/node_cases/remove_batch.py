from dataclasses import replace

from genomix_desktop.testing.checks import sample_data


def case(tmp_path):
    data = sample_data()
    samples = data.samples.assign(run=["A"] * 20 + ["B"] * 20)
    return {"data": replace(data, samples=samples, batches=("run",))}
