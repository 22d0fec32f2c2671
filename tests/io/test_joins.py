import pytest

from genomix_desktop.io.annotation import read_annotation


def counts(*samples, genes=("TP53", "MYC", "EGFR", "IL6", "AKT1")):
    rows = [[gene, *(str(9 * i + j) for j in range(len(samples)))] for i, gene in enumerate(genes)]
    return {"counts.csv": "\n".join(map(",".join, [["gene", *samples], *rows]))}


@pytest.mark.parametrize(
    "sheet",
    [
        "sample,group\nc,y\na,x\nb,x\n",
        ",group,name\n1,y,c\n2,x,a\n3,x,b\n",
        "Plan of the study\n\ngroup;Sample ID\ny;c\nx;a\nx;b\nx;a\n",
        "#SampleID\tgroup\nc\ty\na\tx\nb\tx\n",
        "sample,run,group\n3,c,y\n1,a,x\n2,b,x\n",
        "sample,group\nC,y\nA,x\nB,x\n",
        "bam,group\n/d/c.bam,y\n/d/a.bam,x\n/d/b.bam,x\n",
        "c,y\na,x\nb,x\n",
        "sample,a,b,c\ngroup,x,x,y\n",
    ],
)
def test_sheet_joins_by_id_whatever_its_form(read, sheet):
    found = read({"sheet.csv": sheet} | counts("a", "b", "c"))
    assert found.column(found.label) == ["x", "x", "y"]


def test_unmatched_ids_are_listed_both_ways(read):
    found = read(counts("a", "b", "lone") | {"s.csv": "sample,group\na,x\nb,y\nspare,y\n"})
    assert found.column("group") == ["x", "y", None]
    assert "lone" in found.notes and "spare" in found.notes


def test_sheet_of_the_same_length_is_never_joined_by_position(refusal):
    sheet = {"s.csv": "sample,group\n1,x\n2,y\n3,y\n"}
    assert "joined by id" in refusal(counts("a", "b", "c") | sheet)
    assert "joined by id" in refusal(counts("001", "002", "003") | sheet)


def test_name_altered_by_r_matches_only_one_to_one(read):
    sheet = {"s.csv": "sample,group\nCD4+,x\nCD4-,y\n1 a,z\n"}
    assert read(counts("CD4.", "X1.a") | sheet).column("group") == [None, "z"]


def test_sheet_settles_an_unclear_orientation(read):
    files = {"d.csv": ",p,q,r\nx,1.5,2.5,2\ny,2.5,1.5,2\nz,2,2,2\n"}
    for ids in ("pqr", "xyz"):
        sheet = "sample,group\n" + "".join(f"{id},k{id > 'q'}\n" for id in ids)
        assert list(read(files | {"s.csv": sheet}).ids) == list(ids)


def test_patients_share_a_fold_unless_switched_off(read):
    rows = [f"s{i},P{i // 2},{['normal', 'tumour'][i % 2]},b{i % 3}" for i in range(6)]
    files = counts(*(f"s{i}" for i in range(6)))
    files["s.csv"] = "\n".join(["sample,Patient ID,tissue,batch", *rows])
    found = read(files)
    assert (found.group, found.label, found.classes[1]) == ("Patient ID", "tissue", "tumour")
    assert "Patient ID" in found.notes
    changed = read(files, group="none", label="none")
    assert (changed.group, changed.label) == (None, None)
    assert read(files, positive="normal").classes[1] == "normal"


def test_tcga_barcodes_name_their_patients(read):
    found = read(counts("TCGA-A1-A0SD-01A", "TCGA-A1-A0SD-11A", "TCGA-B2-0001-01A"))
    assert found.column(found.group) == ["TCGA-A1-A0SD", "TCGA-A1-A0SD", "TCGA-B2-0001"]


def test_label_is_not_guessed_between_equal_candidates(read):
    sheet = "sample,ER,HER2\na,+,+\nb,+,-\nc,-,+\nd,-,-\n"
    found = read(counts(*"abcd") | {"s.csv": sheet})
    assert found.label is None and "ER and HER2" in found.notes


def test_spellings_of_one_class_are_one_class(read):
    sheet = "sample,group,dose\na,tumor,1.0\nb,Tumor,1\nc,tumor,2\nd,normal,2.0\ne,NA,2\n"
    files = counts(*"abcde") | {"s.csv": sheet}
    assert read(files).column("group") == ["tumor"] * 3 + ["normal", None]
    assert read(files, label="Dose").classes == ("1", "2")


GTF = 'chr17\tx\texon\t{}\t{}\t.\t-\t.\tgene_id "ENSG00000141510.9"; gene_name "TP53";\n'


@pytest.mark.parametrize(
    "annotation",
    [
        GTF.format(300, 400) + GTF.format(101, 200),
        "##gff-version 3\n"
        "NC_000017.11\tx\tgene\t101\t400\t.\t-\t.\tID=gene:ENSG00000141510;Name=TP53\n"
        "NC_000017.11\tx\tmRNA\t101\t400\t.\t-\t.\tID=t1;Parent=gene:ENSG00000141510\n",
        "gene_id,symbol,chr,start,end\nENSG00000141510,TP53,CHR_PATCH,1,2\n"
        "ENSG00000141510,TP53,17,101,400\n",
    ],
)
@pytest.mark.parametrize(
    "id", ["ENSG00000141510", "ENSG00000141510.17", "TP53", "tp53", "TP53|7157"]
)
def test_annotation_joins_by_id_or_symbol_and_says_how_many(read, annotation, id):
    found = read(counts("a", "b", genes=(id, "other")) | {"genes.txt": annotation})
    place = found.features.loc[id, ["symbol", "chromosome", "start", "end"]]
    assert place.tolist() == ["TP53", "17", 101, 400]
    assert "1 of 2 features placed" in found.notes


def test_bed_starts_count_from_one_like_the_rest(write):
    genes = read_annotation(*write({"g.bed": "chrM\t100\t200\tA\nchrM\t300\t400\tA\n"}))
    assert genes.loc["A", ["chromosome", "start", "end"]].tolist() == ["MT", 101, 400]


def test_symbol_of_several_chromosomes_is_left_unplaced(read):
    table = "gene_id,symbol,chromosome\nE1,U6,1\nE2,U6,2\nE3,CD99,X\nE4,CD99,Y\n"
    found = read(counts("a", "b", genes=("U6", "CD99")) | {"genes.csv": table})
    assert found.features["chromosome"].fillna("").tolist() == ["", "X"]


def test_sites_keep_their_own_coordinates(read):
    files = {"d.csv": "id,chr,pos,a,b\nTP53,1,5,7,8\nx,2,6,9,9\n", "g.gtf": GTF.format(101, 400)}
    features = read(files).features
    assert features["chromosome"].tolist() == ["1", "2"] and features["end"].tolist() == [5, 6]
